rules:
  - id: async-fn-called-without-await
    languages: [python]
    severity: ERROR
    message: This call only creates a coroutine, and nothing awaits it. Put `await` before it.
    patterns:
      - pattern-either:
          - patterns:
              - pattern-inside: |
                  async def $F(...):
                      ...
                  ...
              - pattern-not-inside: |
                  @$DECORATOR
                  async def $F(...):
                      ...
                  ...
              - pattern: $F(...)
          - patterns:
              - pattern-inside: |
                  class $CLASS:
                      ...
                      async def $F(...):
                          ...
                      ...
              - pattern: self.$F(...)
          - pattern: asyncio.sleep(...)
      - pattern-either:
          - pattern-regex: (?m)^[ \t]*\K[\w.]+\(.*\)(?=[ \t]*(#.*)?$)
          - pattern-regex: (?:\bif |\bif not |\blen\(|\bfor \w+ in )\K[\w.]+\([^()]*\)
          - pattern-regex: '[\w.]+\([^()]*\)(?=\[|\.(?!close|send|throw))'
          - pattern-inside: |
              $RESULT = $CALL
              ...
              <... $RESULT[...] ...>
      - pattern-not-regex: await [\w.]+\([^()]*\)(?![.\[])
