rules:
  - id: asyncio-run-in-running-loop
    languages: [python]
    severity: ERROR
    message: A loop is already running here. `await` the coroutine in place of starting another.
    pattern-either:
      - patterns:
          - pattern-either:
              - pattern: asyncio.run(...)
              - pattern: $LOOP.run_until_complete(...)
          - pattern-inside: |
              async def $OUTER(...):
                  ...
          - pattern-not-inside: "lambda: ..."
          - pattern-not-regex: (?m)^([ \t]+)def .*\n(?:\1[ \t]+.*\n|\n)+
      - patterns:
          - pattern-inside: |
              def $HELPER(...):
                  return asyncio.run(...)
              ...
          - pattern-inside: |
              async def $OUTER(...):
                  ...
          - pattern: $HELPER(...)
