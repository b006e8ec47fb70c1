import json

from immunize_core import Project
from tests.core.sample import BAD, GOOD, add_pattern, capture, tracked

RULE = ".cursor/rules/one.mdc"


def test_check_and_dry_run_change_nothing(team, cli):
    cli("add", "one")
    assert cli("sync", "--check").exit_code == 0
    (team / RULE).unlink()
    before = tracked(team)
    assert (cli("sync", "--check").exit_code, cli("sync", "--dry-run").exit_code) == (1, 0)
    assert f"+++ b/{RULE}" in cli("sync", "--dry-run").stdout
    assert tracked(team) == before
    assert cli("sync").stdout == f"wrote {RULE}\n"


def test_a_newer_pattern_is_proved_and_keeps_the_baseline(team, cli):
    cli("add", "one")
    baseline = team.read(".immunize/immunities/one/baseline.txt")
    add_pattern(team, "one", version=2, guidance="Newer.")
    team.write(".immunize/patterns_local/one/fixtures/fix.py", BAD)
    assert "unproved" in cli("sync").stderr and "Newer." not in team.read(RULE)
    team.write(".immunize/patterns_local/one/fixtures/fix.py", GOOD)
    cli("sync")
    assert "Newer." in team.read(RULE)
    assert team.read(".immunize/immunities/one/baseline.txt") == baseline


def test_an_older_installed_pattern_does_not_downgrade_the_immunity(team, cli):
    cli("add", "python-command-not-found")
    path = ".immunize/immunities/python-command-not-found/immunity.json"
    team.write(path, json.dumps(json.loads(team.read(path)) | {"version": 99}))
    assert cli("sync", "--check").exit_code == 0


def test_stats_count_failures_around_adoption_and_each_repeat_once(repo, cli):
    add_pattern(repo, "one")
    repo.write("app.py", BAD)
    repo.write("legacy.py", "{}.has_key(1)\n")
    for _ in range(3):
        capture(repo)
    repo.write("again.py", BAD)
    cli("check")
    cli("check")
    [row] = json.loads(cli("stats", "--json").stdout)["immunities"]
    assert row == {
        "pattern_id": "one",
        "failures_before": 1,
        "failures_after": 2,
        "repeats_caught": 1,
        "baseline": 1,
        "weekly_failures": [0] * 7 + [3],
    }
    assert cli("stats").stdout.splitlines()[1].split() == ["one", "1", "2", "1", "1", "·······█"]


def test_files_of_an_emitter_that_a_teammate_lacks_stay(team):
    class Notes:
        name, api_version, paths = "notes", 1, ("notes/*.md",)

        def emit(self, immunities, facts):
            from immunize_core import Emitted

            return [Emitted(path=f"notes/{i.slug}.md", text="x", immunity=i.id) for i in immunities]

    Project.open(team.path, plugins=[Notes()]).add("one")
    assert Project.open(team.path).sync().changes == []
    assert (team / "notes/one.md").exists()
