schema_version: 2
id: python-command-not-found
version: 1
description: The command runs `python` on a machine that has only `python3`.
languages: [shell]
level: error
cure_outside_code: true
no_semgrep: The guard reads a command that is about to run, and this machine's PATH.
match:
  rules:
    - text: >-
        (?mx) (?:^|[\s:]) ['"`‘]? (?:(?:/usr(?:/local)?)?/bin/)? python ['"’]? :\s
        (?:(?:command\s)?not\sfound | [Nn]o\ssuch\sfile\sor\sdirectory | bad\sinterpreter
        | executable\sfile\snot\sfound | Command\snot\sfound)
        | (?:command\snot\sfound|Unknown\scommand):?\s'?python'?\s*$
        | Command\s'python'\snot\sfound
        | 'python'\sis\snot\srecognized | ^Python\swas\snot\sfound;
        | (?:execute|run\scommand)\s['‘]?python['’]?:\sNo\ssuch\sfile
      literals: [python, Python was not found]
    - language: [python]
      kind: FileNotFoundError
      message: "No such file or directory: b?'python'"
      frame: subprocess\.py
      literals: [python]
    - message: \bspawn(Sync)? python ENOENT
      literals: [python ENOENT]
guard:
  detector: command
  rules:
    - regex: (/usr/bin/)?python
      needs: [python]
      when: not-on-path
      message: There is no `python` on PATH here.
      instead: python3
      prefer:
        - {exists: .venv/bin/python, instead: "{root}/.venv/bin/python"}
        - {exists: venv/bin/python, instead: "{root}/venv/bin/python"}
        - {exists: .venv/Scripts/python.exe, instead: "{root}/.venv/Scripts/python"}
        - {exists: uv.lock, on_path: uv, instead: uv run python}
        - {exists: poetry.lock, on_path: poetry, instead: poetry run python}
        - {on_path: python3, instead: python3}
        - {on_path: py, instead: py -3}
      fix: true
proof:
  toolchain: shell
  requires: ["program:python3"]
  run: [sh, only-python3.sh, "{file}"]
