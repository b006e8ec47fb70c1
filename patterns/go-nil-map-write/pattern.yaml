schema_version: 2
id: go-nil-map-write
version: 1
description: An entry is written to a map that was never made.
languages: [go]
level: error
no_semgrep: The guard follows every path to the write, and reads the other files of the package.
match:
  rules:
    - {language: [go], message: assignment to entry in nil map, kind: "panic|error|output", literals: [nil map]}
    - {language: [go], kind: compile, message: assignment to nil map, literals: [nil map]}
guard:
  detector: ast-grep
  needs: ["map[", http.Header, url.Values]
  utils:
    write:
      kind: index_expression
      assigned: true
      fields: {operand: {as: MAP, typed: '^map\['}}
    empty:
      any: [{kind: nil}, {zero: true}, {regex: '^map\[.*\(nil\)$'}]
    filtered:  # Only the loop's items decide whether this runs, and they do not decide whether the map is made.
      not:
        any:
          - guarded: {kind: identifier, inside: {kind: for_statement, stopBy: function}, not: {any: [{declaration: {kind: range_clause}}, {inside: {kind: range_clause, stopBy: function}}]}}
          - not: {inside: {kind: for_statement, stopBy: function, not: {inside: {kind: [if_statement, expression_case], stopBy: function}}}}
          - earlier: {kind: identifier, as: MAP, assigned: true, inside: {kind: for_statement, stopBy: function}}
    untested:
      not: {guarded: {any: [{pattern: $MAP == nil}, {pattern: $MAP != nil}, {kind: argument_list, has: {as: MAP}}]}}
    unfilled-row:  # Nothing in the file puts an inner map into the outer one.
      kind: index_expression
      fields: {operand: {as: OUTER, any: [{value: {regex: '^make\(|\{\}$'}}, {kind: selector_expression}]}}
      not:
        any:
          - in_file: {kind: index_expression, assigned: true, typed: '^map\['}
          - in_file: {kind: call_expression, regex: ^append\(, arguments: {0: {as: OUTER}}}
          - earlier: {kind: argument_list, has: {any: [{as: OUTER}, {fields: {operand: {as: OUTER}}}]}, not: {follows: {regex: ^len$}}}
  rules:
    - at: &writes ['\](?= ?[-+|*&^]?=[^=])', '\](?=\+\+|--)', '\](?=, [\w.\[\]]+ = )']
      match:
        matches: write
        where: {MAP: {value: {matches: empty}}}
        not: {guarded: {as: MAP}}
      message: "`$MAP` is nil here, so the write panics. Create it first, with `make` or a literal."
    - at: *writes
      level: warning
      match:
        all:
          - matches: write
          - where:
              MAP:
                any:
                  - never_set: true
                  - value: {matches: empty}
                  - some_value: {matches: empty}
                    any: [{not: {inside: {kind: [if_statement, expression_case], stopBy: function}}}, {matches: filtered}]
          - matches: untested
      message: "`$MAP` may never have been created, and writing to a nil map panics. Create it with `make` before the first write."
    - at: *writes
      level: warning
      match:
        all:
          - matches: write
          - where: {MAP: {value: {matches: unfilled-row}}}
          - matches: untested
      message: "Nothing creates the inner map `$MAP`, so the write panics. Create it with `make` when it is nil."
    - at: *writes  # The grammar reads `m[a.b][c.d]` as a generic type.
      level: warning
      match:
        kind: type_instantiation_expression
        assigned: true
        has: {kind: generic_type, fields: {type: {as: OUTER}}}
        earlier: {kind: short_var_declaration, regex: ':= (make\()?map\[\w+\]map\[[^{]*(\{\})?$', fields: {left: {has: {as: OUTER}}}}
        not:
          any:
            - in_file: {kind: index_expression, assigned: true, typed: '^map\['}
            - earlier: {kind: argument_list, has: {as: OUTER}}
      message: "Nothing creates the inner maps of `$OUTER`, so the write panics. Create each with `make` when it is nil."
    - at: ['\.Set\(', '\.Add\(']
      needs: [http.Header, url.Values]
      match:
        kind: call_expression
        fields:
          function:
            fields:
              field: {regex: ^(Set|Add)$}
              operand: {as: MAP, typed: '^map\[string\]\[\]string$', value: {matches: empty}, declaration: {regex: 'http\.Header|url\.Values'}}
        not: {guarded: {as: MAP}}
      message: "`$MAP` is a nil map here, so the call panics. Create it first, with `make` or a literal."
    - at: 'maps\.Copy\('
      level: warning
      match: {kind: call_expression, calls: "*maps.Copy", arguments: {0: {as: MAP, value: {matches: empty}}}, not: {guarded: {as: MAP}}}
      message: "`$MAP` is nil here, so copying an entry into it panics. Create it first, with `make` or `maps.Clone`."
proof: {toolchain: go}
