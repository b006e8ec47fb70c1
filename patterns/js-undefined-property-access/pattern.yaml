schema_version: 2
id: js-undefined-property-access
version: 1
description: A property is read from a value that may be undefined or null.
languages: [javascript, typescript]
level: warning
no_semgrep: The guard weighs every condition on the way to the read, and whether it runs during a render.
match:
  rules:
    - message: "^(Uncaught )?(TypeError: )?Cannot ((read|set) propert(ies|y '.*') of (undefined|null)|destructure (property )?.* (as it is|of) '?(undefined|null))"
      unless: "of null \\(reading 'use[A-Z]\\w*'\\)"
      literals: [Cannot read propert, Cannot set propert, Cannot destructure]
      confidence: 0.8
    - kind: TypeError
      message: "^(undefined|null) is not an object \\(evaluating|^can't access property .* is (undefined|null)|^(undefined|object null) is not iterable"
      literals: [is not an object, access property, is not iterable]
      confidence: 0.8
guard:
  detector: ast-grep
  utils:
    outside-input:  # A key that comes from the list itself, as in most UI code, is always found.
      kind: identifier
      any:
        - regex: ^(req|request|params|query|argv)$
        - declaration: {kind: variable_declarator, regex: '\b(req|request|params|query|argv|useParams)\b'}
        - declaration:
            kind: [function_declaration, arrow_function, function_expression, method_definition]
            component: false
            not: {function: {}}
    search:
      kind: call_expression
      any:
        - called: [find, findLast]
          arguments: {"0": {any: [{definition: {has: {stopBy: end, matches: outside-input}}}, {regex: '^(is|has|by)[A-Z]\w*$'}]}}
          not: {receiver: {regex: '^[A-Z_]+$'}}
        - called: match
          arguments: {"0": {resolves: RegExp(), matches_empty: false}}
        - called: exec
          receiver: {resolves: RegExp(), matches_empty: false}
    read:
      any:
        - kind: [member_expression, subscript_expression]
          fields: {object: {as: VALUE}}
          not: {has: {kind: optional_chain}}
        - kind: variable_declarator
          fields: {name: {kind: [object_pattern, array_pattern]}, value: {as: VALUE}}
    unchecked:
      caught: false
      not:
        any:
          - guarded: {is: VALUE}
          - earlier: {kind: [member_expression, subscript_expression], fields: {object: {is: VALUE}}, irregular: false}
          - earlier:  # The call may be one that throws.
              kind: if_statement
              fields:
                condition: {has: {stopBy: end, is: VALUE}}
                consequence: {has: {stopBy: end, kind: arguments}, not: {regex: '\b(console|log\w*|res)\.'}}
          - path: '(^|/)(__tests__|tests?|spec)/|[.-](test|spec)\.'
    searched-before:
      any:
        - {called: match, receiver: {as: TEXT}, guarded: {kind: member_expression, fields: {object: {is: TEXT}}}}
        - guarded: {called: [test, some, includes, has, startsWith, endsWith, match, indexOf]}
        - inside: {stopBy: end, passed_to: {called: [map, forEach, replace], any: [{called: replace}, {receiver: {called: [filter, match]}}]}}
  rules:
    - needs: [.find(, .findLast(, .match(, .exec(]
      match:
        matches: read
        where:
          VALUE:
            kind: [identifier, call_expression]
            any: [{kind: call_expression}, {declaration: {kind: variable_declarator}}]
            value: {matches: search, not: {any: [{matches: searched-before}, {inside: {kind: [non_null_expression, as_expression]}}]}}
        all: [{matches: unchecked}]
      message: "`$VALUE` is undefined or null when nothing matches. Check it first, or read it with `?.`."
    - screen: 'useState(<.*>)?\((null|undefined)?\)'
      match:
        matches: read
        where:
          VALUE:
            kind: identifier
            resolves: '^(.*\.)?useState\(\)\.0'
            declaration: {fields: {value: {called: useState, not: {arguments: {"0": {not: {regex: ^(null|undefined)$}}}}}}}
        runs_at: {time: render, every: {irregular: false, not: {called: [map, filter, forEach, find, some, every, reduce, sort]}}}
      message: "`$VALUE` has no value on the first render. Return early while it is missing, or give the state an initial value."
proof:
  toolchain: node
