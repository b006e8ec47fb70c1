"""`run_command` as verifiers and plugins use it."""

import os
import sys

import pytest

from immunize_core import ImmunizeError, run_command
from tests.run.processes import has_ended, posix_only


def python(code, **options):
    return run_command([sys.executable, "-S", "-c", code], **options)


def test_the_streams_stay_apart_and_nothing_is_echoed(capfd):
    result = python("import sys; print('out', end=''); sys.stderr.write('err'); sys.exit(3)")

    assert result[:4] == (3, "out", "err", False)
    assert capfd.readouterr() == ("", "")


def test_it_gets_the_folder_and_the_environment_but_no_input(tmp_path):
    code = "import os, sys; print(os.getcwd(), os.environ['WORD'], repr(sys.stdin.read()), end='')"

    result = python(code, cwd=tmp_path, env={**os.environ, "WORD": "hello"})

    assert result.stdout == f"{tmp_path.resolve()} hello ''"


def test_a_missing_program_is_a_result():
    result = run_command(["no-such-program"])

    assert (result.exit_code, result.started) == (127, False)
    assert result.stderr == "sh: no-such-program: command not found\n"


def test_a_missing_folder_is_not_blamed_on_the_program(tmp_path):
    with pytest.raises(ImmunizeError, match="no such folder"):
        python("", cwd=tmp_path / "gone")


def test_long_output_keeps_its_start_its_end_and_an_error_between():
    noise = "print(('a line of no interest' + chr(10)) * 400_000)"
    error = "Traceback (most recent call last):\n  File 'a.py', line 1\nKeyError: 'middle'"

    result = python(f"print('first'); {noise}; print({error!r}); {noise}; print('last', end='')")

    assert result.stdout.startswith("first") and result.stdout.rstrip().endswith("last")
    assert "KeyError: 'middle'" in result.stdout
    assert len(result.stdout) < 4_000_000


@posix_only
def test_a_time_out_ends_a_child_that_left_the_session():
    code = (
        "import subprocess as s; child = s.Popen(['sleep', '600'], start_new_session=True); "
        "print(child.pid, flush=True); child.wait()"
    )

    result = python(code, timeout=2)

    assert (result.exit_code, result.timed_out) == (124, True)
    assert has_ended(int(result.stdout))


@posix_only
def test_what_the_command_leaves_running_is_ended():
    result = run_command(["sh", "-c", "sleep 600 & echo $!"])

    assert result.exit_code == 0
    assert has_ended(int(result.stdout))
