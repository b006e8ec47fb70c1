rules:
  - id: python-none-attribute-access
    languages: [python]
    severity: WARNING
    message: This value is None when nothing is found. Give a default, or check for None first.
    patterns:
      - pattern-either:
          - pattern: $VALUE.$ATTRIBUTE
          - pattern: $VALUE[...]
      - pattern-either:
          - patterns:
              - metavariable-pattern:
                  metavariable: $VALUE
                  pattern-either:
                    - pattern: re.match(...)
                    - pattern: re.search(...)
                    - pattern: re.fullmatch(...)
                    - pattern: os.getenv($NAME)
                    - pattern: $CURSOR.fetchone()
                    - patterns:
                        - pattern: $MAPPING.get("$KEY")
                        - metavariable-regex: {metavariable: $KEY, regex: '^[\w-]+$'}
              - metavariable-regex: {metavariable: $VALUE, regex: '^[\w.]+\([^()]*\)$'}
              - pattern-either:
                  - pattern: $VALUE.$ATTRIBUTE
                  - pattern: $VALUE[...]
          - patterns:
              - pattern-inside: |
                  $VALUE = $CALL
                  ...
              - metavariable-regex:
                  metavariable: $CALL
                  regex: '(?s)^(re\.(match|search|fullmatch)\([^\n]*\)(?<!\)\))|.*\.fetchone\(\)|os\.getenv\([^,()]*\))$'
      - pattern-not-inside: |
          if <... $VALUE ...>:
              ...
          ...
      - pattern-not-inside: |
          assert <... $VALUE ...>
          ...
      - pattern-not-inside: $A if <... $VALUE ...> else $B
      - pattern-not-inside: $VALUE and ...
      - pattern-not-regex: (?is)\b(count|sum|max|min|avg)\(.{0,400}?fetchone\(\)
