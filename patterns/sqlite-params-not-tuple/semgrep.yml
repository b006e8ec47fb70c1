rules:
  - id: sqlite-params-not-tuple
    languages: [python]
    severity: ERROR
    message: The parameters must be a sequence, and parentheses alone do not make one. Write `(value,)`.
    patterns:
      - pattern: $CURSOR.execute("=~/[^?]*[?]/", $VALUE)
      - pattern-either:
          - pattern-regex: '(?<=["''\w]),\s*\([\w.]+\),?\s*\)'
          - patterns:
              - pattern: $CURSOR.execute($SQL, $VALUE)
              - metavariable-regex: {metavariable: $VALUE, regex: '^(f?["''].{2,}["'']|\d+)$'}
