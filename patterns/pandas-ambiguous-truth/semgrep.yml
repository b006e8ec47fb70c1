rules:
  - id: pandas-ambiguous-truth
    languages: [python]
    severity: ERROR
    message: This holds many values. Join masks with `&` and `|`, or ask `.empty`, `.any()` or `.all()`.
    patterns:
      - pattern-either:
          - pattern-inside: |
              $FRAME = pandas.DataFrame(...)
              ...
          - pattern-inside: |
              $FRAME = pandas.read_csv(...)
              ...
          - pattern-inside: |
              def $FUNCTION(..., $FRAME: pandas.DataFrame, ...):
                  ...
      - pattern-either:
          - pattern: not $FRAME
          - pattern: "if $FRAME: ..."
          - patterns:
              - pattern-either:
                  - pattern: $FRAME[...] > $VALUE
                  - pattern: $FRAME[...] >= $VALUE
                  - pattern: $FRAME[...] < $VALUE
                  - pattern: $FRAME[...] <= $VALUE
                  - pattern: $FRAME[...] == $VALUE
                  - pattern: $FRAME[...] != $VALUE
              - pattern-regex: '\b(el)?if \K\w+\[[^()\n]*(?=:)|\w+\[[^\[\]]+\] *[<>=!]+ *[^ ()]+(?=\)? (and|or) )'
