rules:
  - id: express-headers-already-sent
    languages: [javascript, typescript]
    severity: WARNING
    message: The handler may already have answered. Put `return` before the answer.
    options: {implicit_deep_exprstmt: false, implicit_return: false}
    patterns:
      - pattern-either:
          - patterns:
              - pattern-either:
                  - pattern-inside: function $HANDLER(..., $RES, ...) {...}
                  - pattern-inside: function (..., $RES, ...) {...}
              - metavariable-regex: {metavariable: $RES, regex: ^(res|resp|response)$}
          - pattern-inside: "function $HANDLER(..., $RES: Response, ...) {...}"
          - pattern-inside: "function (..., $RES: Response, ...) {...}"
      - pattern-either:
          - pattern: |
              $RES. ... .$ANSWER(...);
              ...
              $AGAIN(...);
          - patterns:
              - pattern: |
                  if (...) { $RES. ... .$ANSWER(...); }
                  ...
                  $AGAIN(...);
              - pattern-not: |
                  if (...) { ... return ...; }
                  ...
                  $AGAIN(...);
          - pattern: |
              try {...} catch ($ERROR) { ... $RES. ... .$ANSWER(...); }
              ...
              $AGAIN(...);
          - pattern: |
              $LIST.forEach(function (...) { ... return $RES. ... .$ANSWER(...); ... });
              ...
              $AGAIN(...);
      - metavariable-regex: {metavariable: $ANSWER, regex: ^(send|sendStatus|sendFile|json|redirect|render|end)$}
      - metavariable-regex:
          metavariable: $AGAIN
          regex: (?s)^next$|.*\.(send|sendStatus|sendFile|json|redirect|render|set|setHeader|cookie|clearCookie)$
      - metavariable-pattern:
          metavariable: $AGAIN
          pattern-either: [pattern: next, pattern: $RES. ... .$METHOD]
      - pattern-not-regex: headersSent|writableEnded
      - focus-metavariable: $AGAIN
