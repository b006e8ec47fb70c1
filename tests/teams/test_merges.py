"""Branches, worktrees and monorepos, with real git."""

import shutil

import pytest

from immunize_core import GuardError, Project
from tests.core.sample import BAD, add_pattern, check, tracked
from tests.support import Repo


def _merge(repo, left, right):
    """Do one thing on each of two branches, merge them, and return the conflicted paths."""
    base = repo.git("rev-parse", "HEAD").strip()
    for name, action in (("left", left), ("right", right)):
        repo.git("switch", "-q", "-c", name, base)
        with Project.open(repo.path) as project:
            action(project)
        repo.commit(name)
    repo.run("git", "merge", "left")
    return repo.git("diff", "--name-only", "--diff-filter=U").split()


def _sync(repo):
    with Project.open(repo.path) as project:
        assert project.sync().kept == []
        assert project.sync(dry_run=True).changes == []
        assert not any(b"<<<<<<<" in data for data in tracked(repo).values())
        return project.immunities()


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("first", [True, False])
def test_branches_adopt_different_patterns(team, style, first):
    team.git("config", "merge.conflictStyle", style)
    if not first:
        Project.open(team.path).add("one")
        team.commit()
    assert _merge(team, lambda p: p.add("two"), lambda p: p.add("three")) == ["AGENTS.md"]
    assert {"two", "three"} <= {immunity.id for immunity in _sync(team)}
    index = team.read("AGENTS.md")
    assert index.startswith("Be brief.\n") and index.count("- two:") == index.count("- three:") == 1


@pytest.mark.parametrize("union", [True, False])
def test_branches_adopt_the_same_pattern_with_different_baselines(team, union):
    if not union:
        team.write(".git/info/attributes", "* merge=text\n")

    def adopt(name):
        return lambda project: (team.write(name, BAD), project.add("one"))

    conflicts = _merge(team, adopt("a.py"), adopt("z.py"))
    assert conflicts == ([] if union else [".immunize/immunities/one/baseline.txt"])
    _sync(team)
    assert check(team) == []


def test_branches_adopt_different_versions(team):
    def adopt(version):
        def action(project):
            add_pattern(team, "packed", version=version, guidance=f"Words {version}.")
            project.add("packed")
            shutil.rmtree(team / ".immunize/patterns_local/packed")

        return action

    assert ".immunize/immunities/packed/immunity.json" in _merge(team, adopt(2), adopt(1))
    with pytest.raises(GuardError, match="merge markers"):
        check(team)
    assert [immunity.version for immunity in _sync(team)] == [2]
    assert "Words 2." in team.read(".cursor/rules/packed.mdc")


def test_one_branch_removes_what_the_other_changes(team):
    Project.open(team.path).add("one")
    team.commit()

    def accept(project):
        team.write("more.py", BAD)
        project.check(accept=True)

    assert _merge(team, lambda project: project.remove("one"), accept)
    assert _sync(team) == []


def test_a_conflict_in_the_users_own_words_is_theirs_to_resolve(team):
    def edit(words):
        return lambda project: (team.write("AGENTS.md", words), project.add("one"))

    _merge(team, edit("Be bold.\n"), edit("Be kind.\n"))
    Project.open(team.path).sync()
    assert all(text in team.read("AGENTS.md") for text in ("<<<<<<<", "Be bold.", "Be kind."))


def test_a_worktree_is_a_project_of_its_own(team):
    team.git("worktree", "add", "-q", "trees/topic")
    tree = Repo(team / "trees/topic")
    tree.write("sub/a.txt", "")
    Project.open(tree / "sub").add("one")
    assert (tree / ".cursor").exists() and not (team / ".cursor").exists()
    Project.open(team.path).add("two")
    tree.write("new.py", BAD)
    assert (check(tree), check(team)) == ([("new.py", 2, "error")], [])


def test_a_monorepo_has_a_project_wherever_there_is_a_state_folder(team, cli, monkeypatch):
    service = Repo(team / "services/api")
    add_pattern(service, "inner")
    Project.open(service.path).add("inner")
    Project.open(team.path).add("one")
    team.commit()
    service.write("src/new.py", BAD)
    team.write("services/web/new.py", BAD)
    assert check(team) == [("services/web/new.py", 2, "error")]
    team.git("add", "-A")
    monkeypatch.chdir(service / "src")
    for options in ((), ("--staged",), ("--since", "main")):
        assert (
            cli("check", *options).stdout == 'src/new.py:2: error: Write `"a" in table`. [inner]\n'
        )


def test_a_clone_with_autocrlf_is_in_sync(team, tmp_path):
    Project.open(team.path).add("one")
    team.commit()
    clone = team.clone(tmp_path / "clone", "--config", "core.autocrlf=true")
    assert b"\r\n" in (clone / ".cursor/rules/one.mdc").read_bytes()
    _sync(clone)
    assert (check(clone), clone.changes()) == ([], [])
    Project.open(clone.path).add("two")
    index = (clone / "AGENTS.md").read_bytes()
    assert index.count(b"\n") == index.count(b"\r\n")
