rules:
  - id: react-setstate-in-render
    languages: [javascript, typescript]
    severity: WARNING
    message: This sets state during each render and starts another. Do it in an event handler or an effect.
    patterns:
      - pattern-either:
          - pattern: function $COMPONENT(...) { $...BODY }
          - pattern: function (...) { $...BODY }
      # Only the body is searched, so that each function in it is a callback.
      - metavariable-pattern:
          metavariable: $...BODY
          patterns:
            - pattern-inside: |
                const [$STATE, $SETTER] = $USE(...);
                ...
            - metavariable-regex: {metavariable: $USE, regex: ^(React\.)?use(State|Reducer)$}
            - pattern-either:
                - patterns:
                    - pattern: $SETTER(...)
                    - pattern-not-inside: function (...) {...}
                    - pattern-not-inside: function $INNER(...) {...}
                    - pattern-not-regex: (?<==>\s)\w+\(
                    - pattern-not-inside: if (...) {...}
                - patterns:
                    - pattern-inside: |
                        const $HANDLER = ($ARGUMENT) => $SETTER(...);
                        ...
                    - pattern: <$TAG $EVENT={$HANDLER(...)} />
                    - metavariable-regex: {metavariable: $EVENT, regex: "^on[A-Z]"}
  - id: react-setstate-in-render-method
    languages: [javascript, typescript]
    severity: WARNING
    message: This sets state during each render and starts another. Do it in an event handler or a lifecycle method.
    patterns:
      - pattern-inside: class $NAME { render() {...} }
      - pattern-inside: function render() {...}
      - pattern: this.setState(...)
      - pattern-not-inside: function (...) {...}
      - pattern-not-regex: (?<==>\s)this\b
