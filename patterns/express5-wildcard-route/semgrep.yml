rules:
  - id: express5-wildcard-route
    languages: [javascript, typescript]
    severity: ERROR
    message: >-
      Express 5 rejects this path. Name each wildcard (`/*splat`), and write an optional part as
      `{/:id}`.
    patterns:
      - pattern-either:
          - pattern: $APP.$METHOD($PATH, ..., ($REQ, $RES, ...) => {...})
          - patterns:
              - pattern-either:
                  - pattern-inside: |
                      $APP = express();
                      ...
                  - pattern-inside: |
                      $APP = express.Router(...);
                      ...
              - pattern: $APP.$METHOD($PATH, $HANDLER, ...)
      - metavariable-regex:
          metavariable: $METHOD
          regex: ^(all|delete|get|head|options|patch|post|put|use)$
      - metavariable-regex:
          metavariable: $PATH
          regex: ^["'](?=[/*]).*?(?<!\\)([*:](?![A-Za-z_$])|[()\[\]?+!])
