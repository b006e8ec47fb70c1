rules:
  - id: await-outside-async
    languages: [javascript, typescript]
    severity: ERROR
    message: "`await` needs the nearest function around it to be `async`."
    pattern-either:
      - patterns:
          - pattern: function $NAME(...) { $...BODY }
          - pattern-not: async function $NAME(...) {...}
          # Only the body is searched, so an async function further out does not count.
          - metavariable-pattern:
              metavariable: $...BODY
              patterns:
                - pattern: await $VALUE
                - pattern-not-inside: function (...) {...}
                - pattern-not-inside: function $INNER(...) {...}
                - pattern-not-regex: (?<==>\s)await\b
      # Semgrep ignores `async` on a function with no name, so its text is read.
      - patterns:
          - pattern-either:
              - pattern: $CALL(..., $FUNCTION, ...)
              - pattern: const $NAME = $FUNCTION
          - metavariable-regex: {metavariable: $FUNCTION, regex: '^(function\b|(\([^()]*\)|\w+)\s*=>)(?![\s\S]*\basync\b)'}
          - metavariable-pattern: {metavariable: $FUNCTION, pattern: await $VALUE}
