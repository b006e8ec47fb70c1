schema_version: 2
id: await-outside-async
version: 1
description: await is used in a function that is not async.
languages: [javascript, typescript]
level: error
match:
  rules:
    - message: "await is only valid in async function|Unexpected reserved word 'await'|Can ?not use (keyword )?.await. outside"
      literals: [await]
    - text: "\\W?await\\W? (expressions |loops )?(can only be used|(is|are) only allowed|isn't allowed) (in|inside|within) (an |non-)?\\W?async"
      unless: '^(AssertionError|expect)'
      literals: [await]
    - message: 'Top-level await is (currently )?not supported with the "(cjs|iife)"'
      literals: [Top-level await]
    - kind: SyntaxError
      message: '^Unexpected (reserved word|identifier)'
      code: '\bawait\b'
      literals: [await]
    - kind: SyntaxError
      message: '^[Mm]issing [)}] '
      text: '(?m)\bawait\b.*\n\s*\^{5,6}$'  # The carets are as wide as the word.
      literals: [await]
    - kind: SyntaxError
      message: ^Unexpected reserved word$
      unless: '\^'  # With no source line shown, await is by far the likeliest word.
      literals: [Unexpected reserved word]
      confidence: 0.75
    - kind: TS(1103|1308|1309|1375|1378|1431)
      literals: [await]
guard:
  detector: ast-grep
  needs: await
  utils:
    awaits:
      any:
        - {kind: await_expression, not: {regex: '^await\(', in_file: {kind: [function_declaration, variable_declarator], fields: {name: {regex: ^await$}}}}}
        - {kind: for_in_statement, regex: '^for\s+await\b'}
  rules:
    - at: await
      match:
        matches: awaits
        function: {async: false}
        parsed: true
      message: >-
        `await` needs the nearest function around it to be `async`. Mark that function, and make
        sure that its caller waits for the promise.
    - at: await
      match:
        matches: awaits
        path: '\.c[jt]s$'
        not: {function: {}}
        parsed: true
      message: &top-level CommonJS has no top-level `await`. Move this into an async function, or make the file an ES module.
    - at: await
      level: warning
      languages: javascript
      match:
        matches: awaits
        not: {any: [{function: {}}, {module_type: module}, {in_file: {kind: [import_statement, export_statement]}}]}
        in_file: {kind: call_expression, regex: ^require\(, root: {global: true}}
        parsed: true
      message: *top-level
proof:
  toolchain: node
