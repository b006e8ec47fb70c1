schema_version: 2
id: react-setstate-in-render
version: 1
description: A component sets state while it renders.
languages: [javascript, typescript]
level: warning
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
  screen: 'use(State|Reducer)|set[A-Z]'
  utils:
    setter:
      kind: call_expression
      any:
        - {regex: '^[\w$]+\s*\(', calls: '^(.*\.)?use(State|Reducer)\(\)\.1'}
        - regex: ^this\.setState\(
      fields: {function: {as: SETTER}}
    settles:
      any:
        - {kind: member_expression, regex: '^this\.state$|\.current$'}
        - kind: identifier
          resolves: '^(.*\.)?use(State|Reducer)\(\)\.0.*'
          declaration: {as: STATE}
          function:
            has:
              stopBy: end
              kind: call_expression
              fields: {function: {declaration: {as: STATE}}}
              runs_at: {time: render}
    as-handler:
      inside: {kind: jsx_expression, inside: {kind: jsx_attribute, regex: '^on[A-Z]'}}
  rules:
    - screen: 'on[A-Z]\w*=\{\s*[\w$.]+\('
      match:
        kind: jsx_attribute
        regex: ^on[A-Z]
        has: {kind: jsx_expression, has: {matches: setter, runs_at: {time: render}, as: CALL}}
      report: CALL
      message: "`$SETTER` is called during the render, not on the event. Pass a function: `() => $SETTER(...)`."
    - needs: [useState, useReducer, setState]
      match:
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
                    - guarded: {matches: settles}
                    - called: [useState, useReducer]
                    - inside: {stopBy: function, kind: catch_clause}
                    - earlier: {kind: await_expression}
                    - has: {kind: arguments, has: {stopBy: function, kind: await_expression}}
      message: >-
        `$SETTER` runs during each render and starts another. Compute the value instead of storing
        it, or set it in an event handler or an effect.
    - screen: '[,{]\s*set[A-Z]\w*\s*[,}=]'
      match:
        kind: call_expression
        regex: '^set[A-Z]\w*\('
        fields: {function: {as: SETTER, declaration: {component: true, named: '^[A-Z].*'}}}
        function: {component: true}
        any:
          - matches: as-handler
          - {inside: {kind: expression_statement}, irregular: false}
      message: "`$SETTER` updates the parent while this component renders. Call it in an event handler or an effect."
proof:
  toolchain: node
  requires: [react, react-dom]
