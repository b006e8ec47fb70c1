schema_version: 2
id: mutate-while-iterating
version: 1
description: A container changes size while a loop runs over it.
languages: [python]
level: warning
match:
  rules:
    - language: [python]
      kind: RuntimeError
      message: '(changed size|keys changed|mutated) dur'
      literals: [changed size, keys changed, mutated dur]
guard:
  detector: ast-grep
  needs: ["for "]
  screen:
    - 'for [^\n:]+? in (?:enumerate\()?([\w.\[\]"'']+?)(?:\.(?:items|keys|values)\(\))?\)?:[^\n]*\n( +)(?! )(?:[^\n]*\n+\2){0,60}?[^\n]*?(?:del \1\[|(?<= )\1 [|&-]= |(?<= )\1\[.*\] *\+?= |\b\1\.(?:remove|discard|pop|clear|add|insert|update|setdefault|append|extend))'
    - '\.(?:pop|remove|discard)\(\w+\) for '
  utils:
    view:
      any:
        - as: BOX
        - {pattern: $BOX.items(), as: MAPPING}
        - {pattern: $BOX.keys(), as: MAPPING}
        - {pattern: $BOX.values(), as: MAPPING}
        - {pattern: enumerate($$$), arguments: {"0": {matches: view}}}
    loop: {fields: {right: {matches: view, as: OVER}, left: {as: ITEM}}}
    while-iterating:
      any:
        - inside: {kind: for_statement, field: body, stopBy: function, matches: loop}
        - inside:
            kind: [list_comprehension, set_comprehension, dictionary_comprehension]
            stopBy: function
            has: {kind: for_in_clause, matches: loop}
      leaves_loop: false
      where: {BOX: {not: {resolves: [os.environ, "weakref.*"]}}}
      not: {earlier: {kind: assignment, fields: {left: {as: BOX}}, inside: {kind: for_statement, stopBy: function, matches: loop}}}
    hashed:
      any:
        - where: {MAPPING: {}}
        - where: {BOX: {resolves: '^(builtins\.(dict|set)|collections\.\w+)\(\)'}}
    new-key:
      not:
        any:
          - {value: {kind: [for_statement, for_in_clause], matches: loop}}
          - {kind: call, calls: typing.cast, arguments: {"1": {not: {matches: new-key}}}}
          - {as: KEY, guarded: {pattern: $KEY in $BOX}}
          - {kind: string, not: {has: {kind: interpolation}}}
  rules:
    - at: ['\.(?:remove|discard|pop|clear|add|insert|update|setdefault|append|extend)\w*\(', 'del ', '[|&-]=', '\] *\+?=']
      match:
        kind: [call, delete_statement, assignment, augmented_assignment]
        any:
          - fields:
              function:
                regex: '\.(remove|discard|pop|popitem|popleft|clear|add|insert|appendleft)$'
                fields: {object: {as: BOX}}
            matches: while-iterating
          - fields: {function: {regex: '\.(append|extend)$', fields: {object: {as: BOX}}}}
            matches: while-iterating
            where: {BOX: {resolves: collections.deque()}}
          - fields: {function: {regex: '\.update$', fields: {object: {as: BOX}}}}
            all: [{matches: while-iterating}, {matches: hashed}]
            not: {arguments: {"0": {kind: dictionary, has: {fields: {key: {not: {matches: new-key}}}}}}}
          - fields: {function: {regex: '\.setdefault$', fields: {object: {as: BOX}}}}
            all: [{matches: while-iterating}, {arguments: {"0": {matches: new-key}}}]
          - kind: augmented_assignment
            fields: {operator: {regex: '^[|&-]=$'}, left: {as: BOX}}
            all: [{matches: while-iterating}, {not: {where: {BOX: {resolves: builtins.frozenset()}}}}]
          - kind: delete_statement
            has: {kind: subscript, fields: {value: {as: BOX}}}
            matches: while-iterating
          - fields: {left: {kind: subscript, fields: {value: {as: BOX}}}}
            all:
              - matches: while-iterating
              - matches: hashed
              - fields: {left: {fields: {subscript: {matches: new-key}}}}
      latent_if:
        any:
          # A request handler's headers are a Message, which iterates over a copy.
          - where: {BOX: {regex: '^self\.headers$'}}
            inside: {kind: class_definition, stopBy: end, extends: "*RequestHandler"}
          - where: {BOX: {resolves: [pandas.*, email.*]}}
          # `for user, result in results.items(): results[result.user] = ...` keeps its keys.
          - where: {ITEM: {has: {nthChild: 1, as: NAME}}}
            fields: {left: {fields: {subscript: {value: {kind: attribute, fields: {attribute: {as: NAME}}}}}}}
      crash_at: [OVER]
      message: >-
        This changes `$BOX` while a loop runs over it, which raises RuntimeError or skips items.
        Loop over `list($OVER)`, or build a new container.
proof:
  toolchain: python
