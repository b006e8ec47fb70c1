"""The pytest verifier: a pattern's own test fails on the repro and passes on the fix."""

import pytest

from tests.proof.folders import SCHEMA_1, TEMPLATE, proved, write_pattern

ALWAYS_GREEN = "def test_nothing(): pass"


@pytest.fixture(autouse=True)
def _options_that_must_not_leak(monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "--no-such-option")


@pytest.mark.parametrize("fields", [{"base": SCHEMA_1}, {"proof": {"verifier": "pytest"}}])
def test_both_halves_run_in_a_copy(repo, fields):
    folder = write_pattern(repo, {"test_template.py": TEMPLATE}, **fields)
    before = repo.changes()

    assert proved(repo, folder).status == "executed"
    assert repo.changes() == before
    assert (folder / "fixtures/repro.py").read_text() == "old_name()\n"


def test_schema_1_without_the_pair_only_has_to_pass(repo):
    files = {"test_template.py": ALWAYS_GREEN, "fixtures/fix.py": None}

    assert proved(repo, write_pattern(repo, files, SCHEMA_1)).status == "executed"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"test_template.py": ALWAYS_GREEN}, "test_template.py cannot fail"),
        ({"test_template.py": TEMPLATE, "fixtures/fix.py": "1 / 0"}, "ZeroDivisionError"),
        ({}, "test_template.py is not in the pattern's folder"),
    ],
)
def test_a_test_that_shows_nothing_fails_the_proof(repo, files, reason):
    proof = proved(repo, write_pattern(repo, files, SCHEMA_1))

    assert proof.status == "failed"
    assert reason in proof.reason
