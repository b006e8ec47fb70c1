rules:
  - id: react-hook-missing-dep
    languages: [javascript, typescript]
    severity: WARNING
    message: The callback reads `$NAME`, which its dependency list leaves out, so it goes stale.
    patterns:
      - pattern-either:
          - pattern-inside: function $COMPONENT(..., $NAME, ...) {...}
          - pattern-inside: function $COMPONENT(..., {..., $NAME, ...}, ...) {...}
          - pattern-inside: function (..., $NAME, ...) {...}
          - pattern-inside: function (..., {..., $NAME, ...}, ...) {...}
          - pattern-inside: |
              const [$NAME, $SETTER] = $USE(...);
              ...
          - patterns:
              - pattern-inside: function $COMPONENT(...) {...}
              - pattern-inside: |
                  const $NAME = function (...) {...};
                  ...
      - pattern: $HOOK($CALLBACK, [...])
      - metavariable-regex: {metavariable: $HOOK, regex: ^(React\.)?use(Effect|LayoutEffect|Memo|Callback)$}
      - pattern-not: $HOOK($CALLBACK, [..., $NAME, ...])
      - pattern-not-regex: eslint-disable.*exhaustive-deps
      - pattern-either:
          - patterns:
              - pattern: $HOOK($CALLBACK, [...])
              - pattern-not: $HOOK($CALLBACK, [..., $NAME.$LISTED, ...])
          - patterns:
              - pattern: $HOOK(function (...) { ... <... $NAME.$PROPERTY ...>; ... }, [...])
              - pattern-not: $HOOK($CALLBACK, [..., $NAME.$PROPERTY, ...])
      - metavariable-pattern:
          metavariable: $CALLBACK
          patterns:
            - pattern: $NAME
            - pattern-not-inside: function (..., $NAME, ...) {...}
            - pattern-not-inside: |
                const $NAME = ...;
                ...
