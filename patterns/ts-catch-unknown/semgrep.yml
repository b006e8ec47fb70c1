rules:
  - id: ts-catch-unknown
    languages: [typescript]
    severity: WARNING
    message: "`$ERROR` is `unknown`. Narrow it first, as with `$ERROR instanceof Error`."
    patterns:
      - pattern-either:
          - pattern-inside: try {...} catch ($ERROR) {...}
          - pattern-inside: "try {...} catch ($ERROR: unknown) {...}"
      - pattern: $ERROR.$PROPERTY
      - pattern-not-regex: \bas\s+\w+\)
      - pattern-not-inside: if (<... $ERROR instanceof $TYPE ...>) {...}
      - pattern-not-inside: if (<... $GUARD($ERROR) ...>) {...}
      - pattern-not-inside: "<... $ERROR instanceof $TYPE ...> ? $YES : $NO"
      - pattern-not-inside: $ERROR instanceof $TYPE && ...
      - pattern-not-inside: |
          if (!($ERROR instanceof $TYPE)) $LEAVE;
          ...
