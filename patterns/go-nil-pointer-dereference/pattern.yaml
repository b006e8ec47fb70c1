schema_version: 2
id: go-nil-pointer-dereference
version: 1
description: A pointer or an interface is used while it may be nil.
languages: [go]
level: warning
no_semgrep: The guard follows each value to its uses, and weighs the conditions on the way.
match:
  rules:
    - {language: [go], kind: "panic|error|output", message: "nil pointer dereference|called using nil \\*", literals: [nil pointer dereference, called using nil]}
guard:
  detector: ast-grep
  utils:
    through:  # A use that follows the pointer. Methods may allow for nil, so they count only if known not to.
      inside:
        as: USE
        any:
          - {kind: unary_expression, regex: '^\*'}
          - {kind: selector_expression, not: {inside: {kind: call_expression, field: function}}}
          - kind: selector_expression
            any:
              - fields: {operand: {any: [{typed: '^(error|interface|io\.|\*(http|sql|log|slog|bytes)\.)'}, {regex: ^err$}]}}
              - definition: {regex: '^func \((\w+) [^\n]*\n\s*(return |defer )?[\w, :=*]*\b\1\.\w+\b(?!\()'}
        not: {inside: {kind: argument_list, follows: {regex: '^unsafe\.'}}}
    unchecked:
      as: POINTER
      matches: through
      not: {guarded: {as: POINTER, not: {inside: {kind: selector_expression}}}}
    first-unchecked:
      matches: unchecked
      not: {earlier: {kind: selector_expression, fields: {operand: {as: POINTER}}, not: {guarded: {as: POINTER}}}}
    nil-on-error:
      any:
        - calls: [net/http.Get, net/http.Post*, net/http.Head, os.Stat, os.Lstat, os/user.*, net.Dial*, net.Listen]
        - {calls: [net/url.Parse, net/url.ParseRequestURI, regexp.Compile], not: {arguments: {0: {regex: '^["`][^+]*$'}}}}
        - {calls: net/http.NewRequest*, not: {arguments: {-2: {value: {regex: '^["`][^+]*$'}}}}}
        - fields: {function: {regex: '(?i)client\.(Do|Get|Post|Head)$|db\.(Query|Prepare|Begin)(Context|Tx)?$'}}
        - fields: {function: {definition: {regex: '\breturn nil, (?!nil)', fields: {result: {regex: '^\((\w+ )?\*'}}}}}
  rules:
    - needs: ["== nil", "!= nil"]
      at: ['\w(?= [=!]= nil)']
      match:
        kind: binary_expression
        fields: {left: {as: POINTER, kind: identifier}, right: {kind: nil}}
        as: TEST
        inside:
          kind: [if_statement, binary_expression]
          has:
            stopBy: end
            kind: identifier
            as: POINTER
            matches: through
            any: [{known_true: {as: TEST, regex: ==}}, {known_false: {as: TEST, regex: "!="}}]
            not: {any: [{known_true: {pattern: $POINTER != nil}}, {known_false: {pattern: $POINTER == nil}}]}
          not: {has: {stopBy: end, kind: identifier, as: POINTER, any: [{assigned: true}, {inside: {regex: ^&}}]}}
      report: USE
      message: "The condition lets `$USE` run only when `$POINTER` is nil. Turn the test round."
    - at: ['var \w+(?= [*a-zA-Z])', '\) \(\w+(?= \*)']
      match:
        kind: identifier
        typed: '^(\*|interface|io\.)'
        zero: true
        used:
          matches: first-unchecked
          any:
            - value: {zero: true}
            - not:  # Another condition may stand for "it was set".
                any:
                  - inside: {kind: [if_statement, expression_case, type_case], stopBy: function}
                  - known_true: {}
                  - known_false: {}
      report: USE
      message: "`$POINTER` may still be nil at `$USE`. Give it a value on every path, or test it for nil first."
    - needs: ["= nil"]
      at: [' = nil']
      match: {kind: nil, used: {matches: first-unchecked, typed: '^\*', value: {kind: nil}}}
      report: USE
      message: "`$POINTER` is nil at `$USE`. Give it a value first."
    - needs: [".(*"]
      at: ['\.\(\*']
      match: {kind: type_assertion_expression, status: {regex: ^_$}, used: {matches: first-unchecked}, not: {path: _test\.go$}}
      report: USE
      message: "`$POINTER` is nil when the assertion fails. Test its second result before `$USE`."
    - at: ['\w, \w+ :?= [\w.]+\(']
      match:
        kind: call_expression
        status: {as: ERR}
        matches: nil-on-error
        used:
          as: POINTER
          inside: {as: USE, kind: [selector_expression, unary_expression], not: {regex: ^&}}
          not:
            any:
              - guarded: {any: [{as: ERR}, {as: POINTER}], not: {regex: ^_$}}
              - path: _test\.go$
      report: USE
      message: "`$POINTER` is nil when the call fails, and `$USE` runs even then. Check the error and leave first."
    - at: ['\w :?= [\w.]+\(', '\)(?=\.\w)']
      needs: ["return nil\n"]
      match:
        kind: call_expression
        fields:
          function:
            definition:
              fields: {result: {kind: pointer_type}}
              regex: '\n\treturn nil\n\}$'
        used: {matches: first-unchecked}
      report: USE
      message: "`$POINTER` is nil when nothing is found. Test it before `$USE`."
    - at: ['\](?=\.\w)', '\w(, _)? :?= [\w.]+\[']
      needs: ["]*"]
      match:
        kind: index_expression
        fields:
          operand: {as: MAP, typed: '^map\[string\]\*|^map\[u?int\d*\]\*'}
          index: {as: KEY, any: [{declaration: {kind: parameter_declaration}}, {kind: interpreted_string_literal}]}
        used: {matches: first-unchecked}
        not:
          any:
            - status: {not: {regex: ^_$}}
            - path: _test\.go$
            - guarded: {any: [{as: KEY}, {as: MAP}]}
            - earlier: {kind: index_expression, fields: {operand: {as: MAP}}}
            - where: {MAP: {value: {kind: composite_literal, regex: ":"}}}
      report: USE
      message: "`$POINTER` is nil when the key is missing. Look it up with `v, ok := $MAP[$KEY]` first."
    - at: ['\.\w+(?=\.\w)', '\*\w+\.\w+']
      needs: [struct]
      match:
        kind: selector_expression
        typed: '^\*'
        any:
          - zero: true
          - {never_set: true, fields: {field: {regex: '^[a-z]'}}}
          - declaration: {fields: {tag: {regex: 'json:.*omitempty'}}}
          - {declaration: {fields: {tag: {regex: 'json:'}}}, inside: {kind: unary_expression, regex: '^\*'}}
        matches: first-unchecked
        not: {earlier: {kind: selector_expression, as: POINTER}}
      report: USE
      message: "Nothing makes sure that `$POINTER` is set. Set it where the struct is built, or test it for nil before `$USE`."
proof: {toolchain: go}
