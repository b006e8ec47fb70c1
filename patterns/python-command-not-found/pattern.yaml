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
    - kind: command-not-found
      message: '^(\S*/bin/)?python(\.exe)?: '
      literals: [python]
    # Launchers and systems that say it in their own words. `cat: python: No such file` is not one.
    - text: >-
        (?mx) \b(env|xargs|make(\[\d+\])?|exec|(ba|z|da)?sh(:\s(line\s)?\d+)?|failed\sto\s(run\scommand|execute)):?\s
        ['"‘]? (\S*/bin/)? python ['"’]? :\s (No\ssuch\sfile|not\sfound|executable\sfile\snot\sfound)
        | /bin/python:\sbad\sinterpreter | bad\sinterpreter:\s\S*/bin/python:
        | \bpyenv:\spython:\scommand\snot\sfound | Command\s'python'\snot\sfound
        | ^Python\swas\snot\sfound;
      literals: [python, Python was not found]
    - language: [python]
      kind: FileNotFoundError
      message: "No such file or directory: b?'python'"
      frame: subprocess\.py
      literals: [python]
    - message: \bspawn(Sync)? python ENOENT
      literals: [python ENOENT]
    # The interpreter is not named, so the script's suffix is the only evidence.
    - kind: interpreter-not-found
      message: '^\S+\.py: '
      literals: [required file not found]
      confidence: 0.75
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
