schema_version: 2
id: open-without-encoding
version: 1
description: A text file is opened in whatever encoding the machine defaults to.
languages: [python]
level: warning
match:
  rules:
    # Explicit conversions, the terminal, pipes and protocol headers are other mistakes.
    - language: [python]
      kind: UnicodeDecodeError
      message: &locale "^'(charmap|ascii|gbk|gb2312|gb18030|cp\\d+|big5\\w*|euc_\\w+|shift_jis\\w*|latin-1|mbcs)' codec"
      code: '^(?!.*(\.decode\(|\bstr\(.+, |stdin|input\(|encoding=))'
      unless: 'subprocess\.py|pickle'
      literals: [codec]
      confidence: 0.85
    - language: [python]
      kind: UnicodeEncodeError
      message: *locale
      code: '^(?!.*(\.encode\(|\bbytes\(.+, |stdout|stderr|echo\(|encoding=|print\((?!.*file=)))'
      unless: 'stream\.write\(msg|(http[/\\]client|subprocess|smtplib|_models)\.py'
      literals: [codec]
      confidence: 0.85
    # With no source line, as in a summary, go by the text.
    - language: [python]
      kind: 'Unicode(De|En)codeError'
      message: *locale
      unless: '\n.*\S|\.(en|de)code\(|print\('
      literals: [codec]
      confidence: 0.8
    - language: [python]
      kind: EncodingWarning
      literals: [EncodingWarning]
guard:
  detector: ast-grep
  when: {package: python, below: "3.15"}
  needs: [open(, _text(, TemporaryFile(]
  utils:
    text-mode: {value: {kind: string, regex: '^.[rwaxt+]+.$'}}
    text-unless-binary:
      any: [{not: {arguments: {1|mode: {}}}}, {arguments: {1|mode: {matches: text-mode}}}]
    given: {not: {kind: none}}
    escaped-json: {kind: call, calls: [json.dump, json.dumps], not: {arguments: {ensure_ascii|**: {}}}}
    ascii:
      value:
        any:
          - matches: escaped-json
          - kind: string
            not: {any: [{has: {kind: interpolation}}, {regex: '[^\x00-\x7f]|\\[uUNx]'}]}
    gets-ascii:
      any:
        - inside: {kind: argument_list, inside: {matches: escaped-json}}
        - inside: {regex: '\.write$', inside: {arguments: {0: {matches: ascii}}}}
  rules:
    - at: '(?:open|read_text|write_text|TemporaryFile)\((?![^()]*(?:["''][rwax+]*b\+?["'']|encoding=[^N]))'
      match:
        kind: call
        fields: {function: {regex: '(open|read_text|write_text|TemporaryFile)$', as: OPEN}}
        not: {arguments: {encoding|**|*args: {matches: given}}}
        all:
          - any:
              - calls: [builtins.open, io.open, os.fdopen, aiofiles.open]
                matches: text-unless-binary
                not: {arguments: {3: {}}}
              - calls: [gzip.open, bz2.open, lzma.open]
                arguments: {1|mode: {regex: t, matches: text-mode}}
              - calls: [tempfile.NamedTemporaryFile, tempfile.TemporaryFile]
                arguments: {0|mode: {matches: text-mode}}
              - calls: ^pathlib\.\w*Path\b.*\.open
                any: [{not: {arguments: {0|mode: {}}}}, {arguments: {0|mode: {matches: text-mode}}}]
                not: {arguments: {2: {}}}
              - any: [{pattern: $_.read_text()}, {pattern: $_.write_text($_)}]
                not: {calls: '^(?!pathlib\.|<local>\.\w+\(\)\.\w+\.|.*__truediv__).*'}
          - not:
              any:
                - arguments: {0: {some_value: {regex: 'devnull|^.?./(dev|proc|sys)/'}}}
                - regex: '(?i)(\b|_)(pid|lock|marker|sha|hash|commit|ref|revision|cert|key|token)_?(file|path|name)*[.,)]'
                - function: {fields: {name: {regex: '(?i)(^|_)(pid|(un)?lock|cert|marker)'}}}
                - path: '(^|/)(tests?/|test_[^/]*$)|_test\.py$'
                - inside: {kind: attribute, regex: '\.close$'}
                - {regex: '\.write_text\(', arguments: {0: {matches: ascii}}}
                - inside: {kind: as_pattern}
                  not: {used: {kind: identifier, not: {matches: gets-ascii}}}
                  used: {kind: identifier}
                - inside: {kind: with_statement, stopBy: {kind: block}, fields: {body: {regex: '^pass$'}}}
          - any: [{inside: {kind: with_statement, stopBy: {kind: block}, as: BLOCK}}, {}]
      crash_at: [uses, BLOCK]
      message: >-
        `$OPEN` uses the machine's default encoding, which is often not UTF-8. Pass
        `encoding="utf-8"`.
proof:
  toolchain: python
  env: {LC_ALL: C, PYTHONUTF8: "0", PYTHONCOERCECLOCALE: "0"}
