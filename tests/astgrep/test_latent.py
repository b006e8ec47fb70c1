"""Latent findings, from a real crash to the mend."""

import sys

import pytest

from immunize_core import Failure, Project
from tests.astgrep.rig import scan

CALL = {"match": {"pattern": "risky($X)"}}
MAYBE = {**CALL, "latent_if": {"where": {"X": {"kind": "integer"}}}}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

NONE = "python-none-attribute-access"
BAD = """
    import re

    def year(text):
        return re.search("[0-9]{4}", text).group()

    year("soon")
"""
OTHER = BAD.replace("[0-9]{4}", "[a-z]")


def crash(repo, path, env=None):
    done = repo.run(sys.executable, path, env=env)
    assert done.returncode == 1
    failure = Failure(command=f"python {path}", exit_code=1, stderr=done.stderr, cwd=str(repo.path))
    with Project.open(repo.path) as project:
        return project.capture(failure)


def reported(repo):
    with Project.open(repo.path) as project:
        return [(finding.path, finding.level) for finding in project.check()]


def baseline(repo, name):
    paths = (repo / ".immunize").rglob(f"{name}/baseline*")
    return "".join(path.read_text("utf-8") for path in paths)


@pytest.mark.parametrize(("seen", "wanted"), [(False, [False]), (True, [True, False])])
def test_latent_findings_are_made_only_where_the_failure_was_seen(tmp_path, seen, wanted):
    found = scan(tmp_path, "risky(1)\nrisky(a)\n", MAYBE, seen_here=seen)

    assert [finding.latent for finding in found] == wanted


def test_an_ordinary_finding_wins_over_a_latent_one_on_the_same_node(tmp_path):
    found = scan(tmp_path, "risky(1)\n", MAYBE, CALL, seen_here=True)

    assert [finding.latent for finding in found] == [False]


@pytest.mark.parametrize("added_first", [False, True])
def test_a_crash_in_a_test_is_red_until_mended_and_cannot_come_back(repo, added_first):
    repo.write("tests/crashes.py", BAD)
    repo.write("tests/copy.py", BAD)
    repo.write("tests/other.py", OTHER)
    if added_first:
        with Project.open(repo.path) as project:
            project.add(NONE)
    assert (reported(repo), "tests/" in baseline(repo, NONE)) == ([], False)

    crash(repo, "tests/crashes.py")
    assert reported(repo) == [("tests/crashes.py", "error")]
    assert "tests/copy.py" in baseline(repo, NONE)
    assert "tests/other.py" not in baseline(repo, NONE)

    repo.write("tests/crashes.py", "import re\nif hit := re.search('[0-9]{4}', ''):\n    hit[0]\n")
    repo.write("tests/another.py", OTHER)
    assert reported(repo) == []

    repo.write("tests/again.py", BAD)
    assert reported(repo) == [("tests/again.py", "error")]


def test_a_crash_in_ordinary_code_wakes_the_same_code_in_tests(repo):
    repo.write("app.py", BAD)
    repo.write("tests/copy.py", BAD)
    repo.write("tests/other.py", OTHER)
    crash(repo, "app.py")
    repo.write("tests/again.py", BAD)

    assert reported(repo) == [("app.py", "error"), ("tests/again.py", "error")]
    with Project.open(repo.path) as project:
        raw = project.scan([immunity.guard for immunity in project.immunities()])
    assert [finding.path for finding in raw] == ["app.py", "tests/again.py", "tests/copy.py"]


def test_a_test_that_fails_because_of_other_code_is_not_blamed(repo):
    repo.write("tests/shop.py", "def order():\n    return {}\n")
    test = "import shop\ndef test_it():\n    order = shop.order()\n    order.get('by').name\n"
    repo.write("tests/test_shop.py", f"{test}test_it()\n")

    assert [match.pattern.id for match in crash(repo, "tests/test_shop.py").matches] == [NONE]
    assert reported(repo) == []


@pytest.mark.parametrize(
    ("bad", "good"),
    [
        ("open('api.key').read()", "open('api.key', encoding='utf-8').read()"),
        (
            "import json\njson.dumps(1)\njson.load(open('state.json'))",
            "import json\ntry: json.load(open('state.json'))\nexcept ValueError: json.dumps(1)",
        ),
        ("{}.get('a').b  # type: ignore", "{}.get('a', 0).real  # type: ignore"),
    ],
    ids=["encoding", "json", "none"],
)
def test_code_that_was_taken_for_safe_is_pinned_when_it_crashes(repo, bad, good):
    repo.write("api.key", "clé")
    repo.write("state.json", "")
    repo.write("app.py", f"{bad}\n")

    [match] = crash(repo, "app.py", ASCII_LOCALE).matches
    assert [finding.latent for finding in match.findings] == [True]
    assert reported(repo) == [("app.py", "error")]
    repo.write("app.py", f"{good}\n")
    assert reported(repo) == []
