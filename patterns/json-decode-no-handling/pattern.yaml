schema_version: 2
id: json-decode-no-handling
version: 1
description: Text from outside is parsed as JSON with no handling for text that is not JSON.
languages: [python]
level: warning
match:
  rules:
    - language: [python]
      kind: '(.*\.)?JSONDecodeError'
      literals: [JSONDecodeError]
    - language: [python]
      message: '^(Expecting (value|property name|.{3} delimiter)|Extra data|Unterminated string|Invalid control character).*: line \d+ column \d+ \(char \d+\)'
      literals: ["(char "]
      confidence: 0.85
guard:
  detector: ast-grep
  needs: [json]
  utils:
    caught: {handled: [JSONDecodeError, ValueError, RequestException, InvalidJSONError]}
    unhandled:
      not:
        any:
          - path: '(^|/)(tests?/|testing/|test_[^/]*$|conftest\.py$)|_test\.py$'
          - matches: caught
          - function:
              fields: {name: {as: FUNCTION}}
              in_file:
                kind: call
                any: [{pattern: $FUNCTION($$$)}, {pattern: $_.$FUNCTION($$$)}]
                matches: caught
    own-text:
      value:
        any:
          - {kind: [string, concatenated_string], not: {has: {kind: interpolation}}}
          - {kind: call, fields: {function: {regex: '(dumps|to_json|dump_json)$'}}}
          - {kind: attribute, regex: '\.(geo)?json$'}
          - {kind: call, regex: '__file__|resources|pkgutil|\bfiles\('}
    # A decoder's own contract is to raise, and its callers are the ones to catch.
    in-decoder:
      function:
        fields: {name: {regex: '^_*(json|loads?|decode|deseriali[sz]e\w*|(from|to)_(json|python)\w*|json_loads?)$'}}
      any: [{inside: {kind: class_definition, stopBy: end}}, {arguments: {"**": {}}}]
    # A file that also writes JSON is taken to read its own, unless the text came from outside.
    reads-back:
      not:
        any:
          - regex: &outside '(?i)load\(|read|recv|body|text|content|stdin|input|argv|env|out|message|msg|line|payload|reply|resp|raw|request|\.get\('
          - arguments: {"0": {some_value: {regex: *outside}}}
      in_file: {kind: call, fields: {function: {regex: '(json\.dumps|to_json)$'}}}
  rules:
    - screen: ['json\.loads?\b', 'json import [^\n]*load', 'json import \(', 'json as ']
      match:
        kind: call
        fields: {function: {regex: 'load|parse|decode|json'}}
        calls: ^(json|simplejson|ujson|orjson)\.loads?
        matches: unhandled
        not:
          any:
            - arguments: {0|s|fp: {matches: own-text}}
            - matches: in-decoder
            - matches: reads-back
        as: CALL
      message: >-
        `$CALL` raises on empty or malformed text. Catch `json.JSONDecodeError` and say where the
        text came from.
    - needs: [[".json()", requests], [".json()", httpx]]
      match:
        pattern: $RESPONSE.json()
        where: {RESPONSE: {resolves: '^(requests|httpx)\.(\w+\(\)\.)?(get|post|put|patch|delete|request)\(\)'}}
        matches: unhandled
        not:
          earlier:
            kind: [attribute, call]
            regex: '\.(raise_for_status|ok|status_code|is_success|is_error|headers)$|^[\w.]*(raise|check)\w*\('
      message: >-
        `$RESPONSE.json()` raises on an error page or an empty body. Call `raise_for_status()`
        first, and catch `ValueError` around the parse.
proof:
  toolchain: python
