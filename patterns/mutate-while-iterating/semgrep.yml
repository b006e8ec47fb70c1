rules:
  - id: mutate-while-iterating
    languages: [python]
    severity: WARNING
    message: This changes a container while a loop runs over it. Loop over a copy.
    patterns:
      - pattern-either:
          - pattern-inside: |
              for $ITEM in $BOX:
                  ...
          - pattern-inside: |
              for $ITEM in $BOX.keys():
                  ...
          - pattern-inside: |
              for $ITEM, $VALUE in $BOX.items():
                  ...
      - pattern-either:
          - pattern: del $BOX[...]
          - pattern: $BOX.remove(...)
          - pattern: $BOX.discard(...)
          - pattern: $BOX.pop(...)
          - pattern: $BOX.add(...)
          - pattern: $BOX.clear()
          - patterns:
              - pattern-inside: |
                  for $ITEM, $VALUE in $BOX.items():
                      ...
              - pattern: $BOX[...] = ...
              - pattern-not: $BOX[$ITEM] = ...
      - pattern-not-regex: (?m)^([ \t]+)\S.*\n\1(break|return)\b
