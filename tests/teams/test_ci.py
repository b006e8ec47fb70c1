import json
import shutil
import sys

import jsonschema
import pytest

from tests.core.sample import BAD, GOOD
from tests.support import ROOT, Repo, tool

pytestmark = pytest.mark.toolchain


def test_sarif_is_valid_against_its_schema(team, cli):
    schema = json.loads(tool("sarif/sarif-2.1.0-rtm.5.json").read_text("utf-8"))
    cli("add", "one")
    team.write("a dir/é.py", BAD + "# immunize: ignore[one]\n")
    report = json.loads(cli("check", "--format", "sarif").stdout)
    jsonschema.validate(report, schema)
    first, second = report["runs"][0]["results"]
    assert (first["ruleId"], second["ruleId"]) == ("one", "unused-suppression")
    assert (
        first["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20dir/%C3%A9.py"
    )


def test_the_real_pre_commit_installs_us_from_git_and_stops_a_commit(team, cli, tmp_path):
    tool("conda")  # It downloads our dependencies, which `make test` alone must not.
    source = Repo.create(tmp_path / "source")
    for name in ("immunize_core", "immunize_cli", "plugins", "patterns"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, source / name)
    source.commit()
    hooks = [{"id": "immunize"}, {"id": "immunize-sync"}]
    entry = {
        "repo": str(source.path),
        "rev": source.git("rev-parse", "HEAD").strip(),
        "hooks": hooks,
    }
    team.write(".pre-commit-config.yaml", json.dumps({"repos": [entry]}))
    cli("add", "one")
    env = {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
    assert team.run(sys.executable, "-m", "pre_commit", "install", env=env).returncode == 0

    def commit(code):
        team.write("app.py", code)
        team.git("add", "-A")
        return team.run("git", "commit", "-m", "work", env=env, timeout=900)

    refused = commit(BAD)
    assert refused.returncode == 1 and "app.py:2: error" in refused.stderr
    accepted = commit(GOOD)
    assert accepted.returncode == 0 and accepted.stderr.count("Passed") == 2
