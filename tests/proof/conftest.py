import sys
import venv

import pytest


@pytest.fixture
def libraries(repo):
    """Gives the project an environment of its own, and returns its site-packages."""
    venv.create(repo / ".venv", symlinks=sys.platform != "win32")
    return next((repo / ".venv").glob("[Ll]ib/**/site-packages"))


@pytest.fixture
def runs(tmp_path):
    """A line of Python that leaves a trace, and the number of times it has run."""

    class Runs:
        path = tmp_path / "runs"
        line = f"print(file=open({str(path)!r}, 'a'))\n"

        def count(self):
            return len(self.path.read_text()) if self.path.exists() else 0

    return Runs()
