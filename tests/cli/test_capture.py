import json
import sys

import pytest

from immunize_core import Project
from tests.core.sample import BAD, ID, add_pattern

ERROR = "AttributeError: 'dict' object has no attribute 'has_key'\n"


def test_an_unmatched_failure_prints_one_line(repo):
    result = repo.run(sys.executable, "-m", "immunize_cli", "capture", stdin='{"stdout": "boom"}')
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == (
        '{"outcome": "unmatched", "matched": false, "can_author_locally": true, '
        '"proof": null, "already_immune": false, "matches": []}\n'
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "latin-1"])
@pytest.mark.parametrize("plain", [True, False])
def test_input_in_any_encoding_matches(repo, cli, encoding, plain):
    add_pattern(repo)
    text = f"café\r\n{ERROR}"
    data = text if plain else json.dumps({"stdout": text, "extra": 1}, ensure_ascii=False)
    result = cli("capture", "--dry-run", *["--stdin-plain"] * plain, stdin=data.encode(encoding))
    assert json.loads(result.stdout)["pattern_id"] == ID


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ((), "{", "not valid JSON"),
        ((), "", "not valid JSON"),
        ((), "[]", "not a JSON object"),
        ((), "{}", '"stdout" or "stderr"'),
        ((), '{"stderr": 5}', "must be a string"),
        ((), '{"stderr": "", "exit_code": "x"}', "must be an integer"),
        (("--source", "fax"), '{"stderr": ""}', "--source must be one of"),
    ],
)
def test_bad_input_is_an_error_outcome(cli, arguments, stdin, cause):
    result = cli("capture", *arguments, stdin=stdin)
    line = json.loads(result.stdout)
    assert (result.exit_code, line["outcome"]) == (0, "error") and cause in line["reason"]


def test_bad_config_is_one_line_and_each_commands_own_exit_code(repo):
    repo.write(".immunize/config.toml", "[match")
    for arguments, status in ((["capture"], 0), (["list"], 1), (["check"], 2)):
        result = repo.immunize(*arguments, stdin='{"stderr": "x"}')
        assert result.returncode == status
        assert result.stderr.count("\n") == 1 and "config.toml is not valid TOML" in result.stderr


def test_an_internal_error_goes_to_the_log(repo, cli, monkeypatch):
    monkeypatch.setattr(Project, "capture", lambda *args, **options: 1 / 0)
    result = cli("capture", stdin='{"stderr": "x"}')
    assert "errors.log" in json.loads(result.stdout)["reason"]
    assert "ZeroDivisionError" in repo.read(".immunize/errors.log")
    assert repo.changes() == ["?? .immunize/.gitignore"]


def test_every_distinct_mistake_in_a_log_is_handled(repo, cli):
    add_pattern(repo)
    repo.write("app.py", BAD)
    log = repo.run(sys.executable, "app.py").stderr + "bash: line 1: python: command not found\n"
    line = json.loads(cli("capture", "--stdin-plain", stdin=log).stdout)
    adopted = {immunity.id for immunity in Project.open(repo.path).immunities()}
    assert {m["pattern_id"] for m in line["matches"]} == adopted == {ID, "python-command-not-found"}
