rules:
  - id: rust-str-char-boundary
    languages: [rust]
    severity: WARNING
    message: This byte offset may fall inside a character. Count with `chars()`, or use `get`.
    patterns:
      - pattern-either:
          - pattern: $TEXT[$CUT]
          - pattern: $TEXT.truncate($CUT)
          - pattern: $TEXT.split_at($CUT)
          - pattern-regex: '\bformat!\(.*?&\K[\w.]+\[[^\]]*\.\.[^\]]*\]'  # Semgrep does not parse every macro.
      - pattern-either:
          - pattern-inside: "fn $F(..., $TEXT: &str, ...) -> $R { ... }"
          - pattern-inside: "fn $F(..., $TEXT: &str, ...) { ... }"
          - pattern-inside: "fn $F(..., $TEXT: String, ...) -> $R { ... }"
          - pattern-inside: "fn $F(..., $TEXT: String, ...) { ... }"
          - pattern-inside: $ALL.split_whitespace().map(|$TEXT| ...)
          - pattern-inside: $ALL.lines().map(|$TEXT| ...)
          - pattern-regex: \w+\.(title|name|description|summary|message)(\[.*\]|\.(truncate|split_at)\(.*\))
      - pattern-not-inside: if $TEXT.is_char_boundary(...) { ... }
      - pattern-not-inside: if $TEXT.starts_with(...) { ... }
      - pattern-not-regex: '(?s)\.(r?find|char_indices)\(.*?\n\}'  # The rest of this function has real offsets.
      - pattern-not-regex: as_bytes\(\)\[.*\]
