rules:
  - id: json-not-serializable
    languages: [python]
    severity: WARNING
    message: json cannot write this value. Convert it first, or pass a `default=` function.
    patterns:
      - pattern-either:
          - pattern-inside: json.dumps(...)
          - pattern-inside: json.dump(...)
          - pattern-inside: requests.$METHOD(..., json=$BODY, ...)
          - pattern-inside: |
              $DATA = {...}
              ...
              <... json.dumps($DATA) ...>
      - pattern-not-inside: json.$DUMP(..., default=$DEFAULT, ...)
      - pattern-not-inside: json.$DUMP(..., cls=$ENCODER, ...)
      - pattern-either:
          - pattern: "{..., $KEY: datetime.datetime.now(...), ...}"
          - pattern: "{..., $KEY: datetime.datetime.utcnow(), ...}"
          - pattern: "{..., $KEY: datetime.datetime(...), ...}"
          - pattern: "{..., $KEY: datetime.date.today(), ...}"
          - pattern: "{..., $KEY: datetime.date(...), ...}"
          - pattern: "{..., $KEY: decimal.Decimal(...), ...}"
          - pattern: "{..., $KEY: uuid.uuid4(), ...}"
          - pattern: "{..., $KEY: set(...), ...}"
