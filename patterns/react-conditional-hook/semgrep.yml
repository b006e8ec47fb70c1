rules:
  - id: react-conditional-hook
    languages: [javascript, typescript]
    severity: WARNING
    message: "`$HOOK` does not run once in each render. Call it at the top level, before any return."
    patterns:
      - pattern-either: [pattern: $HOOK(...), pattern: React.$HOOK(...)]
      - metavariable-regex: {metavariable: $HOOK, regex: "^use[A-Z0-9]\\w*$"}
      - pattern-either:
          - patterns:
              - pattern-inside: if (...) {...}
              - pattern-not-inside: if (<... $HOOK(...) ...>) {...}
          - pattern-inside: for (...) {...}
          - pattern-inside: for (const $ITEM of $LIST) {...}
          - pattern-inside: while (...) {...}
          - pattern-inside: $LIST.map(function (...) {...})
          - pattern-inside: <$TAG $EVENT={function (...) {...}} />
          - pattern-inside: |
              if (...) { ... return ...; }
              ...
          - pattern-inside: "$TEST ? <... $HOOK(...) ...> : $NO"
          - pattern-inside: "$TEST ? $YES : <... $HOOK(...) ...>"
          - pattern-inside: $LEFT && <... $HOOK(...) ...>
          - pattern-inside: $LEFT || <... $HOOK(...) ...>
          - pattern-inside: $LEFT ?? <... $HOOK(...) ...>
      # Vue and Solid name functions use..., and allow them anywhere.
      - pattern-not-regex: (?s)from ["'](@?vue|nuxt|pinia|solid-js).*
