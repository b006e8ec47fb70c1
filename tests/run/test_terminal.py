"""`immunize run` is invisible to a command on a real pseudo-terminal."""

import os
import select
import shlex
import signal
import subprocess
import sys
import time

import pytest

from tests.run.processes import COUNTS_INTERRUPTS, PATIENCE, SHRUGS_AT_INTERRUPTS
from tests.support import IMMUNIZE

fcntl = pytest.importorskip("fcntl", reason="needs POSIX terminals")
termios = pytest.importorskip("termios", reason="needs POSIX terminals")


class Screen:
    """A person's terminal, with one program on it."""

    def __init__(self, argv, cwd, typed=b""):
        self.master, self.slave = os.openpty()
        self.modes = termios.tcgetattr(self.slave)
        self.text = b""
        self.resize(30, 100)
        self.type(typed)
        self.process = subprocess.Popen(
            argv,
            cwd=cwd,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def resize(self, rows, columns):
        size = b"".join(number.to_bytes(2, sys.byteorder) for number in (rows, columns, 0, 0))
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, size)

    def type(self, keys):
        os.write(self.master, keys)

    def expect(self, wanted):
        """Return what was shown up to and including `wanted`."""
        deadline = time.monotonic() + PATIENCE
        while wanted not in self.text:
            assert time.monotonic() < deadline, f"{wanted!r} is not in {self.text!r}"
            if select.select([self.master], [], [], 0.1)[0]:
                self.text += os.read(self.master, 4096)
        before, _, self.text = self.text.partition(wanted)
        return before + wanted

    def is_restored(self):
        return termios.tcgetattr(self.master) == self.modes


@pytest.fixture
def show(repo):
    screens = []

    def show(code, around="exec {}", typed=b""):
        repo.write("child.py", code)
        command = shlex.join([IMMUNIZE, "run", sys.executable, "-S", "child.py"])
        screens.append(Screen(["sh", "-c", around.format(command)], repo.path, typed))
        return screens[-1]

    yield show
    for screen in screens:
        screen.process.kill()
        os.close(screen.master)
        os.close(screen.slave)
        screen.process.wait()


def test_colours_prompts_and_passwords_work(show):
    screen = show("""
        import getpass, os
        print("\\x1b[31m", [os.isatty(n) for n in range(3)], "\\x1b[0m")
        print(input("name? ").upper(), len(getpass.getpass("secret? ")))
    """)

    assert screen.expect(b"name? ") == b"\x1b[31m [True, True, True] \x1b[0m\r\nname? "
    screen.type(b"adx\x7fa\r")
    screen.expect(b"secret? ")
    screen.type(b"hunter\r")

    assert screen.expect(b"ADA 6\r\n") == b"\r\nADA 6\r\n"
    assert screen.process.wait(PATIENCE) == 0
    assert screen.is_restored()


def test_input_typed_ahead_arrives_with_its_end(show):
    screen = show("import sys; print(repr(sys.stdin.read()))", typed=b"early\n\x04")

    screen.expect(rb"'early\n'")


@pytest.mark.parametrize("around", ["exec {}", "exec {} </dev/null"])
def test_the_window_size_follows(show, around):
    code = """
        import os, signal, time
        signal.signal(signal.SIGWINCH, lambda *_: None)
        while True:
            print(*os.get_terminal_size())
            time.sleep(0.1)
    """
    screen = show(code, around)
    screen.expect(b"100 30")

    screen.resize(50, 132)

    screen.expect(b"132 50")
    screen.process.terminate()
    assert screen.process.wait(PATIENCE) == 143
    assert screen.is_restored()


@pytest.mark.parametrize("around", ["exec {}", "exec {} </dev/null", "trap : INT; {} >&2 2>&-"])
def test_one_ctrl_c_arrives_once(show, around):
    screen = show(COUNTS_INTERRUPTS, around)
    screen.expect(b"ready")

    screen.type(b"\x03")

    screen.expect(b"interrupts: ")
    assert screen.expect(b"\n") == b"1\r\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who sent a signal")
def test_an_interrupt_sent_to_the_wrapper_alone_is_passed_on(show):
    screen = show(COUNTS_INTERRUPTS, "exec {} </dev/null")
    screen.expect(b"ready")

    screen.process.send_signal(signal.SIGINT)

    screen.expect(b"interrupts: 1")


def test_a_second_ctrl_c_kills(show):
    screen = show(SHRUGS_AT_INTERRUPTS)

    for word in (b"ready", b"shrug"):
        screen.expect(word)
        screen.type(b"\x03")

    assert screen.process.wait(PATIENCE) == 137
    assert screen.is_restored()


def test_a_redirected_stream_stays_apart_and_unchanged(show, repo):
    code = "import os, sys; print(os.isatty(1)); print(os.isatty(2), file=sys.stderr)"
    screen = show(code, "exec {} >out.txt")

    assert screen.expect(b"\n") == b"True\r\n"
    assert screen.process.wait(PATIENCE) == 0
    assert (repo / "out.txt").read_bytes() == b"False\n"


def test_ctrl_z_and_fg_work(show):
    job = "set -m; {}; echo stopped $?; read go; fg"
    screen = show("print(input('name? ').upper())", job)
    screen.expect(b"name? ")

    screen.type(b"\x1a")
    screen.expect(b"stopped 1")
    assert screen.is_restored()
    screen.type(b"\rada\r")

    screen.expect(b"ADA")
    assert screen.process.wait(PATIENCE) == 0
