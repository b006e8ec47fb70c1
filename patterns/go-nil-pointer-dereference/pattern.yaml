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
        - calls: [net/http.Get, net/http.Post*, net/http.Head, os.Stat, os.Lstat, os/user.*, net.Dial*, net.Listen, net.Resolve*]
        - {calls: encoding/pem.Decode, status: {regex: ^_$}, function: {fields: {parameters: {regex: '\w'}}}}
        - calls: [crypto/x509.ParseCertificate, net/mail.ParseAddress, compress/gzip.NewReader, archive/zip.OpenReader]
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
              any:
                - regex: '\n\treturn nil\n\}$'
                - {regex: '\treturn nil\n', fields: {name: {regex: '^([fF]ind|[lL]ookup|[sS]earch|Get)|By[A-Z]'}}}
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
        typed: '^(\*|interface)'
        any:
          - zero: true
          - never_set: true
            fields: {field: {regex: '^[a-z]'}}
            declaration: {inside: {kind: type_spec, stopBy: end, fields: {name: {as: OWNER}}}}
            in_file:  # With no constructor in sight, it may be still to come.
              kind: [type_identifier, identifier]
              as: OWNER
              inside: {kind: [composite_literal, var_spec, argument_list]}
          - declaration: {fields: {tag: {regex: 'json:.*omitempty'}}}
          - {declaration: {fields: {tag: {regex: 'json:'}}}, inside: {kind: unary_expression, regex: '^\*'}}
        matches: first-unchecked
        not: {earlier: {kind: selector_expression, as: POINTER}}
      report: USE
      message: "Nothing makes sure that `$POINTER` is set. Set it where the struct is built, or test it for nil before `$USE`."
    - at: ['\w, \w+ :?= [\w.]+\(']
      needs: ["return nil, nil"]
      match:
        kind: call_expression
        fields:
          function:
            definition:
              fields: {result: {regex: '^\(\*[\w.]+, error\)$'}}
              regex: '\treturn nil, nil\b'
        used: {matches: first-unchecked}
      report: USE
      message: "The call can return nil with no error. Test `$POINTER` before `$USE`."
    - at: ['\w, err :?= [\w.]+\(']
      match:
        kind: call_expression
        as: CALL
        matches: nil-on-error
        not: {fields: {function: {definition: {}}}}
        used:
          matches: unchecked
          known_true: {regex: ^err != nil$}
          inside: {kind: if_statement, stopBy: function, regex: '^if err != nil \{', follows: {has: {has: {as: CALL}}}}
      report: USE
      message: "`$POINTER` is nil when the call fails, so `$USE` panics in this branch. Report the error alone."
    - at: ['\w(?= == nil \{)']
      match:
        kind: if_statement
        fields: {condition: {fields: {left: {kind: identifier, as: POINTER}, right: {kind: nil}}, regex: '^\w+ == nil$'}}
        not: {any: [{fields: {initializer: {}}}, {path: _test\.go$}]}
        any:
          - fields: {consequence: {regex: '^\{\s*(s?log\w*|fmt)\.(Print|Fprint|Warn|Error|Info)[^\n]*\s*\}$'}}
            not: {fields: {alternative: {}}}
            precedes: {has: {stopBy: function, kind: identifier, matches: unchecked}}
          - where: {POINTER: {declaration: {kind: parameter_declaration}, value: {kind: identifier, inside: {kind: parameter_declaration}}}}
            follows: {stopBy: end, kind: [short_var_declaration, expression_statement], has: {stopBy: function, kind: identifier, matches: unchecked}}
      report: USE
      message: "`$POINTER` is tested for nil, but `$USE` runs even then. Test first, and leave."
    - at: ['\nvar [a-z]\w*(?= \*)', '\nvar \((\n\t[^\n]*)*?\n\t[a-z]\w*(?= +\*)']
      match:
        kind: identifier
        as: POINTER
        never_set: true
        in_file: {kind: identifier, as: POINTER, never_set: true, matches: first-unchecked}
      report: USE
      message: "Nothing sets the package's `$POINTER`; a `:=` declares a new one. Assign it with `=` before `$USE`."
    - at: ['make\(\[\]\*']
      match:
        kind: call_expression
        arguments: {1: {not: {regex: ^0$}}}
        used:
          as: SLICE
          inside: {kind: index_expression, field: operand, as: POINTER, matches: through}
          not: {earlier: {kind: identifier, as: SLICE, inside: {any: [{kind: index_expression, not: {inside: {kind: selector_expression}}}, {kind: [argument_list, slice_expression], not: {follows: {regex: ^len$}}}]}}}
      report: USE
      message: "`make` fills `$SLICE` with nil pointers. Give `$POINTER` a value before `$USE`."
proof: {toolchain: go}
