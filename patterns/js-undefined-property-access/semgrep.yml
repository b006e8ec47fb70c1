rules:
  - id: js-undefined-property-access
    languages: [javascript, typescript]
    severity: WARNING
    message: This value may be undefined or null. Check it first, or read it with `?.`.
    patterns:
      - pattern-either:
          - pattern: $LIST.find(function (...) {...}).$PROPERTY
          - pattern: const {...} = $LIST.find(function (...) {...})
          - pattern: $TEXT.match(/.../)[$GROUP]
          - patterns:
              - pattern-either:
                  - pattern-inside: |
                      $VALUE = $LIST.find(function (...) {...});
                      ...
                  - pattern-inside: |
                      $VALUE = $TEXT.match(/.../);
                      ...
                  - patterns:
                      - pattern-inside: |
                          const [$VALUE, $SETTER] = useState(null);
                          ...
                      - pattern-not-inside: |
                          if (...) return ...;
                          ...
              - pattern-either: [pattern: $VALUE.$PROPERTY, pattern: "$VALUE[$KEY]"]
              - pattern-not-inside: if (<... $VALUE ...>) {...}
              - pattern-not-inside: "$VALUE ? $YES : $NO"
              - pattern-not-inside: $VALUE && ...
              - pattern-not-inside: |
                  if (<... !$VALUE ...>) {...}
                  ...
      - pattern-not-regex: '[?!]\.'
