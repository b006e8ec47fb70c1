schema_version: 2
id: no-money-stored-float
version: 1
description: Money is stored as a float. Use integer cents
languages:
  - python
level: error
match:
  rules: []
guard:
  detector: ast-grep
  rules:
    - match:
        kind: attribute
        fields:
          attribute:
            regex: ^(?:as_float)$
      needs:
        - as_float
      message: Money is stored as a float. Use integer cents
