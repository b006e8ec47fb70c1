rules:
  - id: go-unchecked-type-assertion
    languages: [go]
    severity: WARNING
    message: This panics on a value of another type. Write `v, ok := x.(T)` and handle `!ok`.
    patterns:
      - pattern: $VALUE.($TYPE)
      - pattern-not-inside: $V, $OK := $VALUE.($TYPE)
      - pattern-not-inside: $V, $OK = $VALUE.($TYPE)
      - pattern-not-regex: '\bvar \w+, \w+ = [^,\n]+$'
      - pattern-not-inside: |
          if _, $OK := $VALUE.($TYPE); !$OK { ... }
          ...
      - pattern-not-inside: if _, $OK := $VALUE.($TYPE); $OK { ... }
      - pattern-not-inside: func ($HEAP $KIND) Push($ITEM $ANY) { ... }
      - pattern-not-regex: '\.(Get|Load)\(\)\.\([^()]+\)|\.Value\.\([^()]+\)'
      - pattern-not-regex: '(?m)^\s*case ([\w.*]+):\n.*\.\(\1\).*'
