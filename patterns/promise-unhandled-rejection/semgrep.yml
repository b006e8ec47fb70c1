rules:
  - id: promise-unhandled-rejection
    languages: [javascript, typescript]
    severity: WARNING
    message: Nothing handles this promise's rejection. `await` it, or add `.catch(...)`.
    options: {implicit_deep_exprstmt: false, implicit_return: false}
    patterns:
      - pattern-either:
          - patterns:
              - pattern: $PROMISE.then($CALLBACK);
              - metavariable-regex: {metavariable: $PROMISE, regex: '^(?!cy\.|Promise\.(resolve|allSettled)|(sleep|delay|wait)\()'}
          - patterns:
              - pattern-inside: |
                  $FS = require("$MODULE");
                  ...
              - metavariable-regex: {metavariable: $MODULE, regex: ^(node:)?fs/promises$}
              - pattern: $FS.$METHOD(...);
          - patterns:
              - pattern-either:
                  - patterns:
                      - pattern: $LIST.forEach(function (...) { $...BODY })
                      - pattern-regex: \(\s*async\b
                  - patterns:
                      - pattern-inside: |
                          async function $NAME(...) { $...BODY }
                          ...
                      - pattern: $NAME(...);
              - metavariable-pattern:
                  metavariable: $...BODY
                  patterns:
                    - pattern-either: [pattern: await $VALUE, pattern: throw $VALUE]
                    - pattern-not-inside: try {...} catch ($ERROR) {...}
                    - pattern-not-inside: try {...} catch {...}
      - pattern-not-inside: $PROMISE_CHAIN.catch(...)
      - pattern-not-inside: await $AWAITED
      - pattern-not-inside: void $DROPPED
      - pattern-not-inside: return $RETURNED;
