"""Waits for what real processes do, without timing them."""

import os
import time
from pathlib import Path

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")

PATIENCE = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def has_ended(pid):
    return eventually(lambda: not is_running(pid))


def is_running(pid):
    try:
        os.kill(pid, 0)
        # In a container an orphan may never be reaped.
        return not os.path.isdir("/proc") or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


COUNTS_INTERRUPTS = """
import signal, sys, time
seen = []
signal.signal(signal.SIGINT, lambda *_: seen.append(1))
print("ready", flush=True)
while not seen:
    time.sleep(0.01)
time.sleep(0.4)
print("interrupts:", len(seen))
"""

SHRUGS_AT_INTERRUPTS = """
import signal, time
signal.signal(signal.SIGINT, lambda *_: (time.sleep(0.4), print("shrug", flush=True)))
print("ready", flush=True)
time.sleep(600)
"""
