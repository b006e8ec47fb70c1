schema_version: 2
id: react-setstate-in-render
version: 1
description: A component sets state while it renders.
languages: [javascript, typescript]
level: warning
no_semgrep: The guard follows local calls to learn whether a setter runs in every render, which semgrep cannot do.
match:
  rules:
    - message: 'Too many re-renders|Minified React error #301\b'
      literals: [Too many re-renders, Minified React]
    - message: 'Cannot update (a component .{0,200}while rendering|during an existing state transition)'
      literals: [Cannot update]
    - message: 'Cannot call setState during render|Calling setState (during render|from useMemo)'
      literals: [setState]
guard:
  detector: ast-grep
  needs: [useState, useReducer, setState]
  utils:
    setter:
      kind: call_expression
      any:
        - {regex: '^[\w$]+\s*\(', calls: '^(.*\.)?use(State|Reducer)\(\)\.1'}
        - regex: ^this\.setState\(
      fields: {function: {as: SETTER}}
    as-handler:
      inside: {kind: jsx_expression, inside: {kind: jsx_attribute, regex: '^on[A-Z]'}}
  rules:
    - match:
        matches: setter
        runs_at: {time: render}
        all: [{matches: as-handler}]
      message: "`$SETTER` is called during the render, not on the event. Pass a function: `() => $SETTER(...)`."
    - match:
        matches: setter
        not: {waived: set-state-in-render}
        runs_at:
          time: render
          every:
            any:
              - matches: as-handler
              - not:
                  any:
                    # Setting state until it agrees with a prop is the documented way to derive it.
                    - guarded: {any: [{resolves: '^(.*\.)?use(State|Reducer|Ref)\(\).*'}, {regex: ^this\.state$}, {kind: call_expression}]}
                    - called: [useState, useReducer]
                    - inside: {stopBy: function, kind: catch_clause}
                    - earlier: {kind: await_expression}
                    - has: {kind: arguments, has: {stopBy: function, kind: await_expression}}
      message: >-
        `$SETTER` runs during each render and starts another. Compute the value instead of storing
        it, or set it in an event handler or an effect.
proof:
  toolchain: node
  requires: [react, react-dom]
