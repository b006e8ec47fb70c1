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
          # The callee opens a statement, a condition, a loop's iterable or a `len`.
          - pattern-regex: '(?:(?<![(\[{,\s])\s*\n[ \t]*|\bif (?:not )?|\blen\(|(?<!async )\bfor \w+ in )\K(?:self\.|asyncio\.)?\w+(?=\()'
          - pattern-regex: '\w+\([^()]*\)(?=\[|\.(?!close|send|throw|cr_|__))'
          - pattern-inside: |
              $RESULT = $F(...)
              ...
              <... $RESULT[...] ...>
          - pattern-inside: |
              $RESULT = self.$F(...)
              ...
              <... $RESULT[...] ...>
      - pattern-not-regex: 'await [\w.]+\((?:[^()]|\([^()]*\))*\)(?![.\[])'
