schema_version: 2
id: json-not-serializable
version: 1
description: A datetime, Decimal, set or other non-JSON value is passed to json.
languages: [python]
level: warning
match:
  rules:
    - language: [python]
      kind: '.*(TypeError|EncodeError|StatementError|InvalidJSONError)'
      message: 'is not JSON ser|^Object of type \w+ is n|keys must be str, int, float'
      literals: [not JSON ser, Object of type, keys must be str]
guard:
  detector: ast-grep
  needs: [json.dump, json import, json as, json=]
  screen: 'datetime|[dD]ecimal|uuid|Path\b|\bset\b|numpy|dataclass|b64encode|\.encode\(|\{\w+(?:\.\w+|\[.*\])? for |\{"\w+", '
  utils:
    foreign:
      any:
        - resolves:
            - ^datetime\.(datetime|date|time|timedelta)(\.(now|utcnow|today|fromisoformat|fromtimestamp|strptime|combine))?\(\)(\.(date|replace|astimezone|__add__|__sub__)\(\))*
            - ^decimal\.Decimal\(\)(\.(quantize|__\w+__)\(\))*
            - ^uuid\.(uuid\d|UUID)\(\)
            - ^pathlib\.Path(\.(cwd|home))?\(\)(\.(resolve|__truediv__)\(\))*
            - ^builtins\.(set|frozenset|bytes|bytearray|str\(\)\.encode|dict\(\)\.(keys|values|items))\(\)
            - ^numpy\.(array|asarray|arange|linspace|zeros|ones|ndarray|int(32|64)|float32)\(\)
            - ^pandas\.(DataFrame|Series|Timestamp|read_csv)\(\)
            - base64.b64encode()
            - django.utils.timezone.now()
        - value:
            kind: call
            fields: {function: {resolves: <local>.*, definition: {decorated: dataclasses.dataclass, not: {extends: "*"}}}}
    holds-foreign:
      not: {guarded: {kind: identifier, regex: ^isinstance$}}
      any:
        - {matches: foreign, as: VALUE}
        - value:
            any:
              - kind: [dictionary, dictionary_comprehension]
                has: {kind: pair, fields: {value: {matches: holds-foreign}}}
              - {kind: [list, tuple], has: {regex: '\w', matches: holds-foreign}}
              - {kind: list_comprehension, fields: {body: {matches: holds-foreign}}}
              - {kind: call, regex: '^dict\(', fields: {arguments: {has: {fields: {value: {matches: holds-foreign}}}}}}
    payload:
      as: DATA
      any:
        - matches: holds-foreign
          not: {earlier: {kind: assignment, fields: {left: {fields: {value: {as: DATA}}}, right: {regex: 'str|isoformat|list|sorted|float'}}}}
        - earlier: {kind: assignment, fields: {left: {fields: {value: {as: DATA}}}, right: {matches: holds-foreign}}}
  rules:
    - at: 'dumps?\('
      match:
        kind: call
        fields: {function: {regex: dump, as: DUMP}}
        calls: [json.dumps, json.dump]
        not: {any: [{arguments: {default|cls|**: {}}}, {handled: [TypeError, exactly]}]}
        arguments: {0|obj: {matches: payload}}
      message: >-
        `$DUMP` cannot write `$VALUE`. Convert it first, with `.isoformat()`, `str()`, `sorted()`,
        `.tolist()` or `asdict()`, or pass a `default=` function.
    - needs: [json=]
      match:
        kind: call
        fields: {function: {regex: '\.(post|put|patch|request)$'}}
        calls: [requests.*, httpx.*]
        arguments: {json: {matches: payload}}
      message: >-
        `json=` cannot send `$VALUE`. Convert it first, with `.isoformat()`, `str()`, `sorted()`,
        `.tolist()` or `asdict()`.
proof:
  toolchain: python
