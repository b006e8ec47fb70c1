import pytest

from immunize_core import Project
from tests.core.sample import BAD, add_pattern


@pytest.fixture
def broken(repo):
    """A project whose app.py fails with a mistake that a local pattern knows."""
    add_pattern(repo)
    repo.write("app.py", BAD)
    return repo


@pytest.fixture
def project(broken):
    with Project.open(broken.path) as opened:
        yield opened
