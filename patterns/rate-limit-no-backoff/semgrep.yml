rules:
  - id: rate-limit-no-backoff
    languages: [python]
    severity: WARNING
    message: This loop sends requests and never waits. On status 429, sleep and then try again.
    patterns:
      - pattern-either:
          - pattern: urllib.request.urlopen(...)
          - patterns:
              - pattern-either:
                  - pattern: requests.$METHOD(...)
                  - pattern: httpx.$METHOD(...)
                  - patterns:
                      - pattern-inside: |
                          $SESSION = requests.Session()
                          ...
                      - pattern: $SESSION.$METHOD(...)
              - metavariable-regex:
                  metavariable: $METHOD
                  regex: ^(get|post|put|patch|delete|head|request)$
      - pattern-either:
          - patterns:
              - pattern-inside: |
                  for $ITEM in $ITEMS:
                      ...
              - pattern-not-inside: |
                  for $ITEM in <... $CLIENT.$METHOD(...) ...>:
                      ...
          - pattern-inside: |
              while $CONDITION:
                  ...
          - pattern-inside: "[... for $ITEM in $ITEMS]"
      - pattern-not-regex: (?s)\A.*(sleep\(|Retry\(|backoff|tenacity).*
