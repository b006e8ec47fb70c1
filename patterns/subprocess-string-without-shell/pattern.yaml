schema_version: 2
id: subprocess-string-without-shell
version: 1
description: A whole command line is given to subprocess as the name of a program.
languages: [python]
level: error
match:
  rules:
    # A path may hold spaces, so one that starts with a folder must go on with an option or a script.
    - language: [python]
      kind: FileNotFoundError
      message: "No such file or directory: b?['\"](?:[\\w.+-]+ +\\S|\\S+ +(?:-|\\S+\\.(?:py|sh|js)\\b)|(?:\\.|\\S*bin)/\\S+ +\\S)"
      text: 'subprocess|_execute_child|Popen|check_output|check_call'
      unless: '\bcwd ?= ?(?:\w*Path\()?["'']([^"''\n]+)["''][\s\S]*directory: \S*["'']\1["'']|\(\[["''][^\s"'']+["''].*\bcwd ?='
      literals: [No such file]
    # With no traceback, only an option or a program that everyone knows tells it from a file's name.
    - language: [python]
      kind: FileNotFoundError
      message: >-
        (?x) No\ssuch\sfile\sor\sdirectory[:'",\s]+b?['"]
        (?:[\w./+-]+\s(?:[^'"]*\s)?--?[a-zA-Z]+[\s='"]
        |(?:git|ls|echo|cat|grep|npm|npx|pip3?|python3?|docker|curl|tar|make|ffmpeg)\s(?![^'"]*\.(?:txt|md|csv|pdf)['"]))
      unless: '\n\s*File "|\bopen\(|read_\w+\('
      literals: [No such file]
      confidence: 0.8
guard:
  detector: ast-grep
  needs: [subprocess]
  utils:
    spaced:
      kind: string
      regex: '^\w*["'']+(?:[\w.+-]+|\{[^{}]+\}|%s|\./\S+) +\S|\S +--?\w'
      not: {regex: '\.(exe|bat|cmd|ps1)\b|\\\\|^\w*["'']+(cmd|powershell|wmic|tasklist|taskkill|ipconfig|netsh|reg|sc) '}
    command-line:
      value:
        any:
          - matches: spaced
          - {kind: concatenated_string, has: {nthChild: 1, matches: spaced}}
          - {kind: binary_operator, fields: {left: {matches: command-line}}}
          - kind: [binary_operator, augmented_assignment]
            fields: {right: {kind: string, regex: '^\w*["''] +(--?\w|["'']$)'}}
          - {kind: call, fields: {function: {regex: '\.format$', fields: {object: {matches: command-line}}}}}
          - {kind: call, regex: '^(. .|shlex)\.join\('}
    no-shell:
      not:
        any:
          - arguments: {shell|executable|**: {not: {value: {kind: ["false", none]}}}}
          - arguments: {creationflags|startupinfo: {}}
          - guarded: {regex: '(?i)^(sys\.platform|os\.name|platform\.system|(is_|on_)?win(dows|32)?)$'}
          - path: '(?i)(^|[/_])win(dows|32)?[/_.]'
    starts:
      kind: call
      calls: ^subprocess\.(run|call|check_call|check_output|Popen)
      matches: no-shell
  rules:
    - match:
        kind: call
        arguments: {0|args: {as: COMMAND}}
        matches: starts
        where: {COMMAND: {matches: command-line}}
      message: >-
        With no shell, `$COMMAND` is taken for the name of one program. Pass a list with one item
        for each argument.
      fix: {COMMAND: "${shlex.split}($COMMAND)"}
      fix_if: {where: {COMMAND: {kind: string, regex: '^["''][\w ./=:,@%+-]+["'']$'}}}
    - match:
        kind: call
        any:
          - matches: starts
            arguments: {0|args: {value: {kind: [list, tuple], has: {nthChild: 1, matches: spaced, as: COMMAND}}}}
          - calls: [asyncio.create_subprocess_exec, asyncio.subprocess.create_subprocess_exec]
            arguments: {0: {matches: command-line, as: COMMAND}}
      message: >-
        `$COMMAND` is taken for the name of one program. Give each argument as an item of its own.
    - match:
        kind: call
        fields: {function: {kind: identifier, as: HELPER}}
        arguments: {0: {kind: string, matches: spaced, as: COMMAND}}
        where:
          HELPER:
            definition:
              kind: function_definition
              fields: {parameters: {has: {nthChild: 1, as: PARAMETER}}}
              has:
                stopBy: end
                matches: starts
                arguments: {0: {kind: identifier, value: {as: PARAMETER}}}
                not: {guarded: {}}
      level: warning
      message: >-
        `$HELPER` runs `$COMMAND` with no shell, so it is taken for the name of one program. Pass a
        list with one item for each argument.
proof:
  toolchain: python
  requires: ["program:echo"]
