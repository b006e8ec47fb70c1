schema_version: 2
id: express-headers-already-sent
version: 1
description: A handler goes on after it has answered, and answers again.
languages: [javascript, typescript]
level: warning
match:
  rules:
    - message: "Can(not|'t) \\w+ headers after they are sent"
      literals: [headers after they are sent]
    - text: "(?m)^([+\\s]*\\W?code\\W{2,4})?ERR_HTTP_HEADERS_SENT"
      literals: [ERR_HTTP_HEADERS_SENT]
      confidence: 0.8
guard:
  detector: ast-grep
  screen: '\.\s*(send|sendStatus|sendFile|download|redirect|render|jsonp?|end|writeHead)\s*\('
  needs: [res, Response, .status(]
  utils:
    response:
      kind: identifier
      any:
        - regex: ^_?(res|resp|response)$
        - resolves: [express.Response(), http.ServerResponse()]
        - declaration: {passed_to: {called: [all, delete, get, patch, post, put, use], arguments: {"0": {string: ^/}}}}
      declaration: {kind: [arrow_function, function_declaration, function_expression, method_definition]}
    chain:
      any:
        - matches: response
        - {called: [status, set, header, type, cookie, clearCookie, location, vary, contentType, writeHead], receiver: {matches: chain}}
    answers:
      kind: call_expression
      any:
        - called: [send, sendStatus, sendFile, download, redirect, render, jsonp]
        - {called: json, any: [{arguments: {"0": {}}}, {receiver: {kind: call_expression}}]}
      receiver: {matches: chain}
    ends:
      kind: call_expression
      any: [{matches: answers}, {called: end, receiver: {matches: chain}}]
    sets-header:
      kind: call_expression
      called: [set, header, setHeader, writeHead, cookie, clearCookie]
      receiver: {matches: response}
      not: {inside: {kind: member_expression}}
    passes-on:
      kind: call_expression
      regex: ^next\(
      fields: {function: {declaration: {fields: {parameters: {has: {stopBy: end, matches: response}}}}}}
    unchecked:
      not: {guarded: {kind: property_identifier, regex: ^(headersSent|writableEnded|finished)$}}
  rules:
    - match:
        kind: call_expression
        any:
          - matches: answers
          - matches: sets-header
          - {called: end, receiver: {kind: call_expression, matches: chain}}
        root: {as: RES}
        matches: unchecked
        reached_from:
          kind: call_expression
          any: [{matches: ends}, {called: writeHead}]
          root: {is: RES}
          as: FIRST
      message: &again >-
        `$FIRST` may already have answered, because sending does not end the handler. Put `return`
        before it, or make the two exclusive.
    - needs: next(
      match:
        matches: answers
        all: [{matches: unchecked}]
        reached_from: {matches: passes-on, as: FIRST}
      message: *again
    - needs: next(
      match:
        matches: passes-on
        all: [{matches: unchecked}]
        reached_from: {matches: ends, irregular: true, as: FIRST}
        not: {inside: {kind: expression_statement, follows: {stopBy: end, has: {matches: ends}}}}
      message: "`$FIRST` may already have answered, and `next` runs the following handler too. Put `return` before the answer."
proof:
  toolchain: node
  requires: [express]
  run: [node, request.mjs, "{file}"]
