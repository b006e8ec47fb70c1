import pytest

from tests.core.sample import BAD, ID, add_pattern


@pytest.fixture
def guarded(repo, cli):
    """A committed project with one immunity, and app.py newly wrong."""
    add_pattern(repo)
    repo.write("ok.py", "x = 1\n")
    assert cli("add", ID).exit_code == 0
    repo.commit()
    repo.write("app.py", BAD)
    return repo
