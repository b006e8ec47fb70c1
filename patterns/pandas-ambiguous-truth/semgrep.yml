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
                  - pattern: "if $MASK: ..."
                  - pattern: $MASK and $OTHER
                  - pattern: $MASK or $OTHER
              - metavariable-regex: {metavariable: $MASK, regex: '^\(?\w+\[[^\[\]]+\] *([<>]=?|[=!]=) *[^ ]+$'}
              - metavariable-pattern: {metavariable: $MASK, pattern: "$FRAME[...]"}
