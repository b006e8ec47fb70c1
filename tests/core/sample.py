"""A small local pattern, so that tests of the core do not depend on the bundled ones."""

import sys

from immunize_core import Failure, Project

ID = "no-has-key"
BAD = 'def known(table):\n    return table.has_key("a")\n\n\nknown({})\n'
GOOD = 'def known(table):\n    return "a" in table\n\n\nknown({})\n'


def add_pattern(repo, name=ID, *, level="error", extra="", version=1, guidance="Use `in`."):
    folder = f".immunize/patterns_local/{name}"
    repo.write(
        f"{folder}/pattern.yaml",
        f"""
        schema_version: 2
        id: {name}
        version: {version}
        description: A dict has no has_key.
        languages: [python]
        level: {level}
        {extra}
        match:
          rules: [{{kind: AttributeError, message: "'has_key'", literals: [has_key]}}]
        guard:
          rules:
            - match: {{pattern: $D.has_key($K)}}
              needs: [has_key]
              message: Write `$K in $D`.
              fix: ($K in $D)
        """,
    )
    repo.write(f"{folder}/guidance.md", f"{guidance}\n")
    repo.write(f"{folder}/fixtures/repro.py", BAD)
    repo.write(f"{folder}/fixtures/fix.py", GOOD)


def crash(repo, script="app.py"):
    """Really run a script that fails."""
    result = repo.run(sys.executable, "-S", script)
    assert result.returncode == 1, result.stderr
    return Failure(
        command=f"python {script}", stderr=result.stderr, exit_code=1, cwd=str(repo.path)
    )


def capture(repo, script="app.py", **options):
    with Project.open(repo.path, **options) as project:
        return project.capture(crash(repo, script))


def check(repo, *paths, **options):
    """Each finding as (path, line, level)."""
    with Project.open(repo.path) as project:
        return [(f.path, f.line, f.level) for f in project.check(paths or None, **options)]


def tracked(repo):
    """The bytes of all that git would track."""
    names = repo.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    return {name: (repo / name).read_bytes() for name in names if (repo / name).is_file()}
