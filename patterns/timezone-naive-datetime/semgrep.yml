rules:
  - id: timezone-naive-datetime
    languages: [python]
    severity: WARNING
    message: This datetime has no time zone. Use `datetime.now(timezone.utc)`.
    options:
      symbolic_propagation: true
    pattern-either:
      - pattern: $OWNER.$FIELD = datetime.datetime.utcnow()
      - pattern: return datetime.datetime.utcnow()
      - patterns:
          - pattern-either:
              - pattern: datetime.datetime.$CLOCK() > $OTHER
              - pattern: datetime.datetime.$CLOCK() < $OTHER
              - pattern: datetime.datetime.$CLOCK() >= $OTHER
              - pattern: datetime.datetime.$CLOCK() <= $OTHER
              - pattern: datetime.datetime.$CLOCK() - $OTHER
              - pattern: $OTHER > datetime.datetime.$CLOCK()
              - pattern: $OTHER < datetime.datetime.$CLOCK()
              - pattern: $OTHER - datetime.datetime.$CLOCK()
          - metavariable-regex: {metavariable: $CLOCK, regex: ^(now|utcnow|today)$}
          - pattern-not: $A - datetime.timedelta(...)
          - pattern-not: datetime.datetime.$CLOCK() - datetime.datetime.$CLOCK()
