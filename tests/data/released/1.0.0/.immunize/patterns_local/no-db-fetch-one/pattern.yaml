schema_version: 2
id: no-db-fetch-one
version: 1
description: '`db` has no `fetch_one`.'
languages:
  - python
level: error
match:
  rules:
    - language:
        - python
      kind: AttributeError
      message: module 'db' has no attribute 'fetch_one'
      literals:
        - fetch_one
      confidence: 0.95
guard:
  detector: learnt
  format: 1
  wrong: member
  name: fetch_one
  use: fetchone
  module: db
  receivers:
    - db
    - '*'
