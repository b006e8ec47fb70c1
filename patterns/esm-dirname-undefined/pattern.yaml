schema_version: 2
id: esm-dirname-undefined
version: 1
description: An ES module uses __dirname or __filename, which only CommonJS has.
languages: [javascript, typescript]
level: error
no_semgrep: The same .js or .ts file is right or wrong by the `type` in package.json, and a semgrep rule sees one file.
match:
  rules:
    - message: '(^|[(\[ ])__(dir|file)name is not defined'
      literals: [__dirname is not, __filename is not]
      confidence: 0.95
    # With a top-level await in the file, some versions of Node blame require() for any such name.
    - message: ^Cannot determine intended module format
      text: "both '?__(dir|file)name|__(dir|file)name.*\\n\\s*\\^"
      literals: [intended module format]
      confidence: 0.95
guard:
  detector: ast-grep
  needs: [__dirname, __filename]
  utils:
    absent:
      kind: [identifier, shorthand_property_identifier]
      regex: ^__(dir|file)name$
      global: true
      loader: [node, transpiler]
      not:
        any:
          - inside: {kind: unary_expression, regex: ^typeof}
          - guarded: {kind: unary_expression, regex: '^typeof\W+(__|require|module|exports)'}
          - in_file: {kind: assignment_expression, regex: '^\(?(global|globalThis)\b[^=]*__(dir|file)name'}
          - in_file: {kind: import_statement, regex: '[''"]vitest[''"]'}
          - inside: {stopBy: function, kind: try_statement, fields: {handler: {regex: 'import\.meta|process\.cwd'}}}
      as: GLOBAL
  rules:
    - at: [__dirname, __filename]
      match:
        matches: absent
        any:
          - module_type: module
          - {module_type: unknown, in_file: {kind: meta_property, regex: ^import}}
      key: $GLOBAL
      table: &replacements
        __dirname: import.meta.dirname
        __filename: import.meta.filename
      message: &absent "An ES module has no `$NAME`. Use `$USE` (Node 20.11 or later)."
    - at: [__dirname, __filename]
      languages: javascript
      level: warning
      match:
        matches: absent
        module_type: unknown
        in_file: {kind: [import_statement, export_statement]}
      key: $GLOBAL
      table: *replacements
      message: *absent
proof:
  toolchain: node
  requires: [node>=20.11]
