schema_version: 2
id: promise-unhandled-rejection
version: 1
description: A promise is left with nothing to handle its rejection.
languages: [javascript, typescript]
level: warning
no_semgrep: The guard reads a called function's body to learn whether it can reject.
match:
  rules:
    - kind: 'Unhandled(Promise)?Rejection(Warning)?'
      literals: [Unhandled, unhandled]
    - message: '(?i)^\W*unhandled ?(promise )?rejection|created the error .* triggered an unhandledRejection|^Uncaught \(in promise\)'
      literals: [ejection, EJECTION, in promise]
      confidence: 0.8
    - text: "code: '?ERR_UNHANDLED_REJECTION"
      literals: [ERR_UNHANDLED_REJECTION]
guard:
  detector: ast-grep
  needs: [async, .then, fetch, promises, axios]
  utils:
    handles:
      kind: call_expression
      any:
        - called: catch
        - {called: then, arguments: {"1": {}}}
        - {called: [then, finally], receiver: {matches: handles}, not: {arguments: {"0": {regex: '\bthrow\b'}}}}
    never-rejects:
      bare:
        any:
          - matches: handles
          - called: '^(sleep|delay|wait|pause|tick|nextTick|nextFrame|setTimeout|setImmediate|allSettled|whenReady|whenDefined)'
          - calls: Promise.resolve
          - {calls: Promise, arguments: {"0": {not: {regex: '\brej'}}}}
          - kind: call_expression
            fields: {function: {definition: {async: true, not: {has: {stopBy: function, any: [{kind: await_expression}, {kind: throw_statement}, {kind: return_statement, has: {kind: call_expression}}], caught: false}}}}}
    can-reject:
      async: true
      has:
        stopBy: function
        any:
          - {kind: throw_statement, caught: false}
          - {kind: await_expression, caught: false, not: {matches: never-rejects}}
          - kind: return_statement
            has: {kind: call_expression, not: {any: [{matches: never-rejects}, {root: {regex: '^([A-Z]|console$|res$|set[A-Z])', not: {regex: ^Promise$}}}]}}
            not: {inside: {stopBy: function, kind: catch_clause}}
    unhandled-chain:
      kind: call_expression
      called: [then, finally]
      not: {matches: handles}
      receiver:
        any:
          - matches: unhandled-chain
          - value:
              kind: [call_expression, new_expression]
              not: {any: [{called: [then, finally]}, {matches: never-rejects, not: {called: catch}}, {root: {regex: ^cy$}}]}
    floating:
      inside: {kind: expression_statement}
      not:
        any:
          - waived: floating|catch-or-return
          - in_file: {kind: string, regex: '(?i)^.unhandledRejection.$'}
          - path: '[.-](test|spec|stories)\.'  # There a rejection is how an assertion reports.
  rules:
    - at: ['\.then', '\.finally']
      needs: [.then, .finally]
      match: {kind: call_expression, all: [{inside: {kind: expression_statement}}, {matches: unhandled-chain}, {matches: floating}]}
      message: Nothing handles this chain's rejection. End it with `.catch(...)`, or `await` or return it.
    - needs: async
      match:
        kind: call_expression
        inside: {kind: expression_statement}
        fields: {function: {definition: {matches: can-reject, as: FUNCTION}}}
        matches: floating
      crash_at: FUNCTION
      message: &dropped >-
        This call's promise is dropped, so nothing handles its rejection; a `try` around it does not.
        `await` it, or add `.catch(...)`.
    - needs: [fetch, promises, axios, Promise.]
      match:
        kind: call_expression
        inside: {kind: expression_statement}
        calls:
          - '^fetch|node-fetch|axios(\.create\(\))?(\.(get|post|put|patch|delete|request))?'
          - '^fs[./]promises\.\w+|Promise\.(all|any|race|reject)'
        matches: floating
      message: *dropped
    - needs: async
      match:
        kind: call_expression
        any:
          - called: [forEach, setTimeout, setInterval, setImmediate]
          - {called: map, inside: {kind: expression_statement}}
        arguments: {"0": {definition: {matches: can-reject, as: FUNCTION}}}
        not: {in_file: {kind: string, regex: '(?i)^.unhandledRejection.$'}}
        fields: {function: {as: CALLER}}
      report: CALLER
      crash_at: FUNCTION
      message: >-
        `$CALLER` drops the promise of its async callback. Catch inside the callback, or for a list
        use `for...of` or `await Promise.all(items.map(...))`.
proof:
  toolchain: node
