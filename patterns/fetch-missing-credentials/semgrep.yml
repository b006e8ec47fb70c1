rules:
  - id: fetch-missing-credentials
    languages: [javascript, typescript]
    severity: WARNING
    message: >-
      Credentials need `credentials: "include"` on the request (`withCredentials` in axios) and a
      named origin, never `*`, on the server.
    pattern-either:
      - pattern: 'cors({..., origin: "*", credentials: true, ...})'
      - patterns:
          - pattern: "cors({..., credentials: true, ...})"
          - pattern-not-regex: '\borigin\b|\.\.\.'
      - pattern: '({..., "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Credentials": "true", ...})'
      - pattern: |
          $RES.$SET("Access-Control-Allow-Origin", "*");
          ...
          $RES.$SET("Access-Control-Allow-Credentials", ...);
      - pattern: "fetch($URL, {..., withCredentials: true, ...})"
      - pattern: "fetch($URL, {..., credentials: true, ...})"
      - pattern: 'axios.$METHOD(..., {..., credentials: "include", ...})'
