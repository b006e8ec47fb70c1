schema_version: 2
id: go-unchecked-type-assertion
version: 1
description: A type assertion has no second result, so a value of another type panics.
languages: [go]
level: warning
no_semgrep: The guard weighs the conditions on the way to the assertion, and where its operand comes from.
match:
  rules:
    - {language: [go], kind: "panic|error|output", message: "interface conversion: .+ is ", literals: [interface conversion]}
guard:
  detector: ast-grep
  utils:
    container:  # Its owner decides what goes in.
      any:
        - {kind: call_expression, fields: {function: {regex: '(?i)pool\w*(\[.*\])?\.Get$|\.(Load\w*|Swap|Pop|Remove|Interface|Clone|Elem)$|^any$'}}}
        - {kind: call_expression, fields: {function: {regex: '\.Get$'}}, not: {arguments: {0: {}}}}
        - {kind: selector_expression, fields: {field: {regex: ^Value$}}}
        - {kind: identifier, function: {any: [{fields: {name: {regex: ^Push$}}}, {inside: {follows: {regex: '\.Range$'}}}]}}
        - {kind: selector_expression, fields: {field: {regex: '^[a-z]'}}, typed: ^io\.}
    open:  # Anything may be in it.
      any:
        - typed: '^(any|error|io\.\w+|net\.(Conn|Addr|Listener)|http\.\w+)$'
        - {kind: identifier, regex: '^(err|\w+Err)$'}
        - {kind: index_expression, fields: {index: {kind: interpreted_string_literal}}}
        - {kind: call_expression, fields: {function: {regex: '^recover$|\.(Value|Get|MustGet|Locals|Unwrap)$'}}}
        - {kind: selector_expression, fields: {field: {regex: ^(Claims|Payload|Data|Body)$}}}
        - {kind: unary_expression, regex: ^<-}
        - {kind: call_expression, any: [{status: {regex: ^(ok|found|exists)$}}, {arguments: {0: {kind: interpreted_string_literal}}}]}
        - {kind: identifier, typed: ^interface, declaration: {kind: parameter_declaration}}
        - {kind: identifier, declaration: {kind: parameter_declaration, function: {fields: {name: {regex: '^[A-Z]'}}}}}
        - {kind: identifier, declaration: {kind: range_clause, fields: {right: {any: [{kind: identifier}, {matches: open}]}}}}
        - {kind: identifier, some_value: {kind: [index_expression, call_expression, selector_expression, unary_expression], matches: open}}
    about-it:
      any: [{as: VALUE}, {kind: type_assertion_expression, fields: {type: {as: TYPE}}}]
      not: {inside: {kind: binary_expression, fields: {right: {kind: nil}}}}
  rules:
    - at: '\.\((?!type\))'
      match:
        kind: type_assertion_expression
        fields: {operand: {as: VALUE}, type: {as: TYPE}}
        not:
          any:
            - status: {}
            - inside: {kind: parenthesized_expression, status: {}}
            - guarded: {matches: about-it, not: {inside: {kind: type_switch_statement}}}
            - inside: {kind: type_case, fields: {type: {as: TYPE}}, stopBy: end}
            - {guarded: {as: VALUE, inside: {kind: type_switch_statement}}, not: {inside: {kind: type_switch_statement, stopBy: function}}}
            - earlier: {kind: type_assertion_expression, fields: {operand: {as: VALUE}, type: {as: TYPE}}, not: {status: {regex: ^_$}}}
      latent_if:  # Probably safe, until it crashes.
        any:
          - where: {VALUE: {not: {matches: open}}}
          - where: {VALUE: {kind: selector_expression}, TYPE: {regex: '^\*[a-z]\w*$'}}  # Only this package can have put it there.
          - path: _test\.go$
          - where: {VALUE: {some_value: {matches: container}}}
          - where: {VALUE: {value: {kind: [composite_literal, unary_expression, interpreted_string_literal, int_literal], not: {regex: '^<-|^\*'}}}}
      message: "This panics if `$VALUE` is not a `$TYPE`. Write `v, ok := $VALUE.($TYPE)` and handle `!ok`."
proof: {toolchain: go}
