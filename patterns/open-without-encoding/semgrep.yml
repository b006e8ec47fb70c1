rules:
  - id: open-without-encoding
    languages: [python]
    severity: WARNING
    message: This uses the machine's default encoding. Pass `encoding="utf-8"`.
    patterns:
      - pattern-either:
          - pattern: open($PATH)
          - pattern: $PATH.read_text()
          - pattern: $PATH.write_text($TEXT)
          - patterns:
              - pattern-either:
                  - pattern: open($PATH, "$MODE", ...)
                  - pattern: open(..., mode="$MODE", ...)
              - metavariable-regex: {metavariable: $MODE, regex: '^[rwaxt+]+$'}
      - pattern-not: $OPEN(..., encoding=$ENCODING, ...)
      - pattern-not: open(..., **$OPTIONS)
      - pattern-not-regex: \w\.open\(
