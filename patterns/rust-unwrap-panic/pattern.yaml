schema_version: 2
id: rust-unwrap-panic
version: 1
description: unwrap or expect is called on a value that can be None or Err.
languages: [rust]
level: warning
no_semgrep: The guard weighs the conditions on the way to the call, the receiver's type and test attributes.
match:
  rules:
    - {language: [rust], message: "^called `(Option|Result)::unwrap\\(\\)` on an? `(None|Err)` value", literals: ["unwrap()"], confidence: 0.85}
    - {language: [rust], kind: panic, frame: "(option|result)::(expect|unwrap)_failed", literals: [_failed], confidence: 0.8}
    # `expect` prints its text, a colon, and the error's Debug form.
    - language: [rust]
      kind: panic
      message: ': (Os \{|Custom \{|Kind\(|\w*Error( \{|\(|$)|NotPresent$|NotUnicode\(|Any \{|Elapsed\(|RelativeUrlWithoutBase$|Disconnected$)'
      unless: assertion .*failed|already (mutably )?borrowed
      literals: [panicked at]
      confidence: 0.75
guard:
  detector: ast-grep
  utils:
    opens:
      kind: call_expression
      receiver: {as: VALUE}
      not:
        any:
          - test_code: true
          - path: (^|/)build\.rs$
          - where: {VALUE: {any: [{matches: checked}, {value: {matches: certain}}, {typed: '^(?!Iter<|.*(Option|Result))\w'}]}}
    certain:  # It cannot fail, or fails only once something else has panicked.
      any:
        - named: [Some, Ok, lock, try_into, "*::try_from", "NonZero*", "*::NonZero*", write, writeln, write_str, write_fmt, write_char, wait, wait_timeout, into_inner, to_value, "*::to_value", "serde_json::to_*"]
        - {named: [read, join, flush], not: {arguments: {0: {}}}}
        - {named: duration_since, regex: UNIX_EPOCH}
        - {kind: call_expression, receiver: {kind: [string_literal, raw_string_literal, char_literal]}}
        - {named: ["*::new", "*::parse*", "*::from_*", "*::with_template"], not: {arguments: {"*": {not: {matches: constant}}}}, arguments: {0: {}}}
        - {named: "*_opt", not: {arguments: {"*": {not: {matches: constant}}}}}
        - {named: [next, last, next_back], receiver: {named: [split, rsplit, splitn, rsplitn]}}
        - {named: [as_ref, as_mut, clone, take, cloned, copied], receiver: {value: {matches: certain}}}
    constant:
      any: [{kind: [string_literal, raw_string_literal, integer_literal, float_literal]}, {regex: '^[A-Z_]+$'}]
    checked:  # A condition has asked about it, or about what it is taken from, or it was just filled.
      chain:
        as: SOURCE
        not: {kind: self}
        any:
          - guarded: {as: SOURCE, not: {inside: {kind: field_expression, fields: {field: {regex: ^(unwrap|expect)$}}}}}
          - earlier: {kind: call_expression, named: [push, push_back, push_front, insert, entry], receiver: {as: SOURCE}}
          - earlier: {kind: assignment_expression, fields: {left: {as: SOURCE}, right: {named: Some}}}
    from-outside:  # The outcome is up to the input or the machine.
      any:
        - named: [parse, "*::from_str*", "*::from_slice", "*::from_reader", "*::from_utf8", "*::parse*", "*env::var*", "*fs::*", "*File::*", "*::connect", "*::bind", "read_*", "*::read_to_string", output, json]
        - {kind: call_expression, regex: '\bargs\b'}
        - {kind: await_expression, has: {named: [send, json, text, "*::get", "*::connect", "*::bind", "fetch_*"]}}
    looked-up:
      any:
        - named: [get, get_mut, find, position, first, last, max*, min*, "strip_*", "*split_once", partial_cmp, nth, to_digit, "checked_*", extension]
        - {any: [{kind: identifier}, {definition: {}}], typed: '^(\w+::)*(Option|Result)\b'}
        - {named: [as_ref, as_deref, clone, cloned, copied, map, and_then, ok], receiver: {any: [{matches: looked-up}, {matches: from-outside}]}}
  rules:
    - at: '\.unwrap\s*\('
      match: {named: unwrap, matches: opens, not: {in_file: {kind: function_item, fields: {name: {regex: ^unwrap$}}, not: {where: {VALUE: {value: {any: [{matches: from-outside}, {matches: looked-up}]}}}}}}}
      message: "`unwrap` panics on `None` or `Err`. Pass the failure on with `?`, handle it with `match`, or give a default."
    - at: '\.expect\s*\('
      match:
        named: expect
        arguments: {0: {regex: '^(r#*)?"|^&?format'}}
        matches: opens
        any:
          - where: {VALUE: {value: {matches: from-outside}}}
          - where: {VALUE: {value: {matches: looked-up}}}
            not: {arguments: {0: {regex: '(?i)always|never|checked|already|invariant|bug|just |guarantee|unreach|impossible|at least'}}}
      message: "`expect` panics on `None` or `Err`, and this can fail on ordinary input. Pass the failure on with `?`, or handle it."
    - needs: ["::unwrap"]
      match: {kind: scoped_identifier, regex: '^(Option|Result)::unwrap$', test_code: false}
      message: "`unwrap` panics on `None` or `Err`. Collect into a `Result` and use `?`, or filter the failures out."
    - at: ['\.unwrap\s*\(', '\.expect\s*\(']  # The rest is probably safe, until it crashes.
      match: {kind: call_expression, named: [unwrap, expect], test_code: false, receiver: {not: {matches: checked}}}
      latent_if: {}
      message: "This panics on `None` or `Err`. Pass the failure on with `?`, handle it with `match`, or give a default."
proof: {toolchain: rust}
