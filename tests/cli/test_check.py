import json
import sys

import pytest

from tests.core.sample import BAD, GOOD, ID, add_pattern


def _places(result):
    return [(f["path"], f["line"]) for f in json.loads(result.stdout)["findings"]]


def test_json_has_paths_from_the_root(guarded, cli, monkeypatch):
    monkeypatch.chdir(guarded / "tests")
    result = cli("check", "--format", "json", "../app.py")
    finding = {"pattern_id": ID, "path": "app.py", "line": 2, "level": "error"}
    assert json.loads(result.stdout) == {
        "findings": [finding | {"message": 'Write `"a" in table`.'}]
    }
    assert result.exit_code == 1


def test_warnings_fail_only_under_strict(guarded, cli):
    add_pattern(guarded, level="warning")
    cli("sync")
    assert (cli("check").exit_code, cli("check", "--strict").exit_code) == (0, 1)


@pytest.mark.parametrize(
    "arguments", [("nope.py",), ("..",), ("--only", "nope"), ("--since", "nope"), ("--staged", ".")]
)
def test_what_cannot_be_checked_exits_2(guarded, cli, arguments):
    result = cli("check", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")


def test_staged_checks_the_index_and_not_the_disk(guarded, cli):
    assert cli("check", "--staged").exit_code == 0
    guarded.git("add", "app.py")
    guarded.write("app.py", GOOD)
    assert _places(cli("check", "--staged", "--format", "json")) == [("app.py", 2)]


def test_since_checks_what_this_branch_changed(guarded, cli):
    guarded.commit()
    guarded.git("switch", "-c", "topic")
    guarded.write("committed.py", BAD)
    guarded.commit()
    guarded.write("untracked.py", BAD)
    found = _places(cli("check", "--since", "main", "--format", "json"))
    assert found == [("committed.py", 2), ("untracked.py", 2)]


def test_an_unused_suppression_is_reported(guarded, cli):
    guarded.write(
        "app.py", f"x = 1  # immunize: ignore[{ID}]\nd.has_key(1)  # immunize: ignore[{ID}]\n"
    )
    result = cli("check")
    assert result.exit_code == 0 and result.stdout.count("\n") == 1
    assert result.stdout.startswith("app.py:1: warning") and "silences nothing" in result.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs odd file names")
def test_a_file_name_cannot_drive_a_terminal_or_a_workflow(guarded, cli):
    (guarded / "app.py").rename(guarded / "::error::a,b\n::stop-commands::x\x1b[2J%.py")
    assert cli("check", "--format", "github").stdout == (
        "::error file=%3A%3Aerror%3A%3Aa%2Cb%0A%3A%3Astop-commands%3A%3Ax\\x1b[2J%25.py,"
        f'line=2,col=12,title={ID}::Write `"a" in table`.\n'
    )
    [line] = cli("check").stdout.splitlines()
    assert line.isprintable() and not line.startswith("::")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_fix_keeps_the_encoding_and_the_line_ends(guarded, cli, encoding):
    text = "# é\r\nx = 1\ny = d.has_key(e.has_key('é'))\r\n"
    path = guarded.write("app.py", text.encode(encoding))
    assert "+y = (e.has_key('é') in d)" in cli("check", "--fix", "--diff").stdout
    assert path.read_bytes() == text.encode(encoding)
    assert cli("check", "--fix").exit_code == 0
    assert path.read_bytes() == "# é\r\nx = 1\ny = (('é' in e) in d)\r\n".encode(encoding)


def test_fix_mends_the_baseline_too(guarded, cli):
    cli("check", "--accept")
    assert "Dropped 1" in cli("check", "--fix").stderr


def test_several_processes_find_what_one_does(guarded):
    for number in range(220):
        guarded.write(f"many/m{number}.py", GOOD if number % 10 else BAD)
    one, two = (guarded.immunize("check", "--format", "json", "--jobs", n) for n in "12")
    assert len(_places(one)) == 23 and one.stdout == two.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_no_color(guarded, no_color):
    for number in range(120):
        guarded.write(f"many/m{number}.py", "")
    spawn = "import pty; pty.spawn(['immunize', 'check'])"
    shown = guarded.run(sys.executable, "-c", spawn, env={"NO_COLOR": no_color}).stdout
    assert "122/122 files" in shown and ("\x1b[" in shown) != bool(no_color)


def test_a_project_inside_a_repository(guarded, cli, monkeypatch):
    (guarded / "svc").mkdir()
    for name in (".immunize", "app.py"):
        (guarded / name).rename(guarded / "svc" / name)
    guarded.git("add", "-A")
    assert "svc has guards of its own" in cli("check").stderr
    assert "svc has guards of its own" in cli("check", "svc/app.py").stderr
    assert "svc" not in cli("check", "ok.py").stderr
    monkeypatch.chdir(guarded / "svc")
    assert cli("check", "--format", "github").stdout.startswith("::error file=svc/app.py,")
    monkeypatch.setenv("GIT_DIR", str(guarded / ".git"))
    assert cli("check", "--staged").stdout.startswith("app.py:2:")


@pytest.mark.parametrize("name", ["immunities", f"immunities/{ID}"])
def test_misplaced_immunities_are_no_clean_result(guarded, cli, name):
    path = guarded / ".immunize" / name
    path.rename(path.with_name("Old copy"))
    path.write_bytes(b"")
    result = cli("check")
    assert (result.exit_code, ".immunize/immunities" in result.stderr) == (2, True)
