rules:
  - id: fetch-json-without-ok-check
    languages: [javascript, typescript]
    severity: WARNING
    message: >-
      `fetch` also resolves on a 404 or a 500, whose body is often HTML or empty. Check the
      response's `ok` before `.json()`.
    pattern-either:
      - pattern: (await fetch(...)).json()
      - pattern: fetch(...).then(($RES) => $RES.json())
      - patterns:
          - pattern: $RES.json()
          - pattern-inside: |
              $RES = await fetch(...);
              ...
          - pattern-not-inside: |
              if (<... $RES ...>) $THEN;
              ...
          - pattern-not-inside: "<... $RES.ok ...> ? $YES : $NO"
          - pattern-not-inside: |
              $CHECK($RES, ...);
              ...
