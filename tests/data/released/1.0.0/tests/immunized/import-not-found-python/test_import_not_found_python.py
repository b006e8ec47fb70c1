"""Fails when the mistake "import-not-found-python" is in this project's code.

Written by immunize. `immunize show import-not-found-python` explains it.
"""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

IMMUNITY = "import-not-found-python"
ROOT = Path(__file__).absolute().parents[3]


def _findings():
    try:
        from immunize_core import Project
    except ImportError:
        return _findings_from_command()
    with Project.open(ROOT) as project:
        found = project.check(only=[IMMUNITY], frozen=True)
    return [(f.level, f.path, f.line, f.message) for f in found]


def _findings_from_command():
    command = shutil.which("immunize")
    if command is None:
        pytest.skip("immunize is neither importable nor on PATH, so its guard did not run")
    argv = [command, "check", "--only", IMMUNITY, "--frozen", "--format", "json"]
    result = subprocess.run(argv, cwd=ROOT, capture_output=True, check=False)
    if result.returncode not in (0, 1) or not result.stdout.startswith(b"{"):
        pytest.fail(result.stderr.decode("utf-8", "replace"), pytrace=False)
    found = json.loads(result.stdout)["findings"]
    return [(f["level"], f["path"], f["line"], f["message"]) for f in found]


def test_import_not_found_python():
    if not (ROOT / ".immunize" / "immunities" / IMMUNITY).is_dir():
        pytest.skip("this project no longer has that immunity; delete this file")
    errors = []
    for level, path, line, message in _findings():
        text = f"{path}:{line}: {level}: {message}"
        text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
        if level == "error":
            errors.append(text)
        else:
            print(text)
    if errors:
        pytest.fail("\n".join(errors), pytrace=False)
