schema_version: 2
id: import-not-found-python
version: 1
description: Python code imports a module or a name that is not there.
languages: [python]
level: warning
cure_outside_code: true
no_semgrep: The guard needs the project's manifests, folders and environment, which semgrep cannot read.
match:
  rules:
    - kind: (\w+\.)*(ModuleNotFoundError|ImportError)
      message: No module named|cannot import name
      unless: partially initialized module|circular import
      literals: [No module named, cannot import name]
      confidence: 0.7
    # `python -m name` prints this with no traceback.
    - text: '(?m)^.*\bpython[\d.w]*(\.exe)?: (No module named |Error while finding module spec.*No module named)'
      literals: [No module named]
      confidence: 0.7
    # Loaders that report the error in their own words: pytest plugins, pandas, uvicorn.
    - language: [python]
      message: >-
        Error importing plugin .*No module named|Missing optional dependency|`Import [\w.]+` failed|Could
        not import module "
      literals: [Error importing plugin, Missing optional dependency, "` failed", Could not import module]
      confidence: 0.7
guard:
  detector: python-imports
proof:
  toolchain: python
