rules:
  - id: rust-unwrap-panic
    languages: [rust]
    severity: WARNING
    message: This panics on `None` or `Err`. Pass the failure on with `?`, handle it, or give a default.
    patterns:
      - pattern-either:
          - pattern: $VALUE.unwrap()
          - pattern: $VALUE.expect("...")
          - pattern-regex: \b(Option|Result)::unwrap\b
          - pattern-regex: '\w![(\[](?:"[^"\n]*"|[^"\n])*?\K\.unwrap\(\)'  # Semgrep does not parse every macro.
      - pattern-not-regex: '("[^"\n]*"\.parse\S*\(\)|::new\(r?"[^"\n]*"\)|\.(lock|join)\(\))\.(unwrap|expect)\('
      - pattern-not-inside: if $VALUE.is_some() { ... }
      - pattern-not-inside: if $VALUE.is_ok() { ... }
      - pattern-not-regex: \bwrite(ln)?!\(.*\)\.unwrap\(\)
      - pattern-not-inside: |
          if <... $VALUE.is_none() ...> { ... }
          ...
      - pattern-not-regex: '(?s)\bif (\w+)\.is_empty\(\)[^{]*\{\s*return\b.*?\b\1\.(first|last)\(\)\.unwrap\(\)'
      - pattern-not-regex: '(?s)#\[(cfg\(test\)|(\w+::)?test)\].*?\n\}'
