schema_version: 2
id: rust-use-after-move
version: 1
description: A value is used after it has been moved.
languages: [rust]
level: error
no_semgrep: There is no guard; the compiler rejects every such use.
match:
  rules:
    - {language: [rust], kind: E0382, literals: [E0382]}
    - {language: [rust], message: "^(use|borrow|assign to part) of (partially )?moved value", literals: [moved value]}
proof: {toolchain: rust}
