schema_version: 2
id: go-unchecked-type-assertion
version: 1
description: A type assertion has no second result, so a value of another type panics.
languages: [go]
level: warning
match:
  rules:
    - {language: [go], kind: "panic|error|output", message: "interface conversion: .+ is ", literals: [interface conversion]}
guard:
  detector: ast-grep
  utils:
    container:  # Its owner decides what goes in.
      any:
        - {kind: call_expression, fields: {function: {regex: '(?i)pool\w*(\[.*\])?\.Get$|\.(Swap|Pop|Remove|Interface|Clone|Elem)$|^any$'}}}
        - {kind: call_expression, fields: {function: {regex: '\.(Get|Load)$'}}, not: {arguments: {0: {}}}}
        - {kind: call_expression, fields: {function: {regex: '\.Load\w*$'}}, not: {status: {regex: ^_$}}}
        - {kind: selector_expression, fields: {field: {regex: ^Value$}}, not: {typed: ^any$}}
        - {kind: identifier, function: {any: [{fields: {name: {regex: ^Push$}}}, {inside: {follows: {regex: '\.Range$'}}}]}}
    given:  # The caller or the input decides what is in it.
      any:
        - kind: identifier
          any:
            - {declaration: {kind: [parameter_declaration, variadic_parameter_declaration]}, typed: '\bany$|interface\{\}$|^(error|interface|io\.|net\.(Conn|Addr|Listener)$|http\.)'}
            - {declaration: {kind: parameter_declaration, function: {fields: {name: {regex: '^[A-Z]'}}}}}
            - {declaration: {kind: range_clause, fields: {right: {any: [{matches: given}, {value: {regex: '^\[\](any|interface)'}}]}}}}
            - {declaration: {kind: receive_statement}}
            - {as: TARGET, earlier: {kind: call_expression, regex: 'Unmarshal|Decode|Scan|Bind', arguments: {"*": {fields: {operand: {as: TARGET}}}}}}
            - some_value: {kind: [index_expression, call_expression, selector_expression, unary_expression, type_assertion_expression], matches: given}
        - kind: index_expression
          any:
            - fields: {index: {kind: interpreted_string_literal}}
            - fields: {index: {declaration: {kind: parameter_declaration}}, operand: {not: {typed: '^\['}}}
            - fields: {operand: {matches: given}}
        - {kind: type_assertion_expression, fields: {operand: {matches: given}}}
        - kind: call_expression
          any:
            - fields: {function: {regex: '^recover$|\.(Value|Get|MustGet|Load|Locals|Unwrap|RemoteAddr|ParsePK\w+Key)$'}}
            - {status: {regex: ^(ok|found|exists)$}, arguments: {0: {}}}
            - arguments: {0: {kind: interpreted_string_literal}}
            - fields: {function: {definition: {fields: {result: {regex: '^\(?(any|interface\{\})'}}}}}
              not: {arguments: {"*": {kind: [func_literal, call_expression]}}}
        - {kind: selector_expression, fields: {field: {regex: '^[A-Z]'}}, typed: '\bany$|interface\{\}$'}
        - {kind: selector_expression, fields: {field: {regex: ^(Claims|Payload|Data|Body)$}}}
        - {kind: unary_expression, regex: ^<-}
    foreign-error:  # A package knows which of its own errors its own functions return.
      all:
        - any: [{where: {VALUE: {any: [{typed: ^error$}, {regex: '^(err|\w+Err)$'}]}}}, {where: {VALUE: {kind: identifier}, TYPE: {regex: Error$}}}]
        - any:
            - where: {TYPE: {regex: '\.'}}
            - where: {TYPE: {as: NAME}}
              in_file: {kind: type_spec, fields: {name: {as: NAME}}}
            - where: {TYPE: {has: {kind: type_identifier, as: NAME}}}
              in_file: {kind: type_spec, fields: {name: {as: NAME}}}
    plain-field:
      where: {VALUE: {kind: selector_expression, typed: ^any$}, TYPE: {regex: '^(string|bool|u?int\d*|float\d+)$'}}
    wrong-literal:
      any:
        - where: {VALUE: {value: {kind: interpreted_string_literal}}, TYPE: {not: {regex: ^string$}}}
        - where: {VALUE: {value: {kind: int_literal}}, TYPE: {not: {regex: ^int$}}}
        - where: {VALUE: {value: {kind: float_literal}}, TYPE: {not: {regex: ^float64$}}}
    about-it:
      any: [{as: VALUE}, {kind: type_assertion_expression, fields: {type: {as: TYPE}, operand: {not: {kind: index_expression}}}}]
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
            - inside: {kind: type_case, fields: {type: {as: TYPE}}, stopBy: end, not: {regex: '^case (string|bool|u?int\d*|float\d+),'}}
            - {guarded: {as: VALUE, inside: {kind: type_switch_statement}}, not: {inside: {kind: type_switch_statement, stopBy: function}}}
            - earlier: {kind: type_assertion_expression, fields: {operand: {as: VALUE}, type: {as: TYPE}}, not: {status: {regex: ^_$}}}
      latent_if:  # Probably safe, until it crashes.
        any:
          - not: {any: [{where: {VALUE: {matches: given}}}, {matches: foreign-error}, {matches: wrong-literal}, {matches: plain-field}]}
          - where: {TYPE: {regex: '^\*?[a-z]\w*$', not: {regex: '^(string|bool|error|byte|rune|u?int\d*|float\d+)$'}}}  # Only this package can have put it there.
            any: [{where: {VALUE: {kind: selector_expression}}}, {where: {VALUE: {some_value: {regex: ^recover}}}}, {where: {VALUE: {declaration: {kind: parameter_declaration, regex: ' [A-Z]\w*$', function: {fields: {name: {regex: '^[A-Z]'}}}}}}}]
          - path: _test\.go$
          - where: {VALUE: {some_value: {matches: container}}}
      message: "This panics if `$VALUE` is not a `$TYPE`. Write `v, ok := $VALUE.($TYPE)` and handle `!ok`."
proof: {toolchain: go}
