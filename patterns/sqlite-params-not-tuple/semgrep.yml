rules:
  - id: sqlite-params-not-tuple
    languages: [python]
    severity: ERROR
    message: The parameters must be a sequence, and parentheses alone do not make one. Write `(value,)`.
    patterns:
      - pattern: $CURSOR.execute("=~/[^?]*[?]/", $VALUE)
      - pattern-regex: ',\s*(\([\w.]+\)|f?"[^"]{2,}"|f?''[^'']{2,}''|\d+),?\s*\)'
