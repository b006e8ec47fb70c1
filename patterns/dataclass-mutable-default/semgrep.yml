rules:
  - id: dataclass-mutable-default
    languages: [python]
    severity: ERROR
    message: A dataclass rejects a mutable default. Write `field(default_factory=...)`.
    patterns:
      - pattern-either:
          - pattern-inside: |
              @dataclasses.dataclass
              class $CLASS:
                  ...
          - pattern-inside: |
              @dataclasses.dataclass(...)
              class $CLASS:
                  ...
      - pattern-not-inside: |
          def $METHOD(...):
              ...
      - pattern-regex: (?m)^[ \t]+\w+:(?![^=\n]*(ClassVar|InitVar))[^=\n]+= *([\w.]*field\(.*\bdefault=)?(\[|\{|(list|dict|set)\()
