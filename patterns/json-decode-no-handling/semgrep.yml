rules:
  - id: json-decode-no-handling
    languages: [python]
    severity: WARNING
    message: This raises on empty or malformed text. Catch `json.JSONDecodeError`.
    paths:
      exclude: ["test_*.py", "*_test.py", conftest.py]
    patterns:
      - pattern-either:
          - pattern: json.loads(...)
          - pattern: json.load(...)
          - pattern: requests.$METHOD(...).json()
          - pattern: httpx.$METHOD(...).json()
      - pattern-not: json.loads("...")
      - pattern-not: json.loads(json.dumps(...))
      - pattern-not-inside: |
          with contextlib.suppress(...):
              ...
      - pattern-not-inside: |
          try:
              ...
          except json.JSONDecodeError:
              ...
      - pattern-not-inside: |
          try:
              ...
          except (..., json.JSONDecodeError, ...):
              ...
      - pattern-not-inside: |
          try:
              ...
          except json.decoder.JSONDecodeError:
              ...
      - pattern-not-inside: |
          try:
              ...
          except (..., json.decoder.JSONDecodeError, ...):
              ...
      - pattern-not-inside: |
          try:
              ...
          except ValueError:
              ...
      - pattern-not-inside: |
          try:
              ...
          except (..., ValueError, ...):
              ...
      - pattern-not-inside: |
          try:
              ...
          except Exception:
              ...
      - pattern-not-inside: |
          try:
              ...
          except (..., Exception, ...):
              ...
