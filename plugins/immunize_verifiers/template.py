"""Runs a pattern's own test against its repro, where it must fail, and its fix."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping

import immunize_core
from immunize_core import ImmunizeError, Pattern, Proof, ProofContext
from immunize_verifiers.toolchains import Python, stamp

# A repro that is loaded as the test is imported fails at collection, which is exit code 2.
_FAILED = (1, 2)


class PytestVerifier:
    name = "pytest"
    api_version = 1

    def toolchain(self, pattern: Pattern, context: ProofContext) -> str:
        # A test may import anything of ours, and installing a library touches its folder.
        folders = [stamp(folder) for folder in sys.path if folder.endswith("-packages")]
        return ascii([stamp(sys.executable), folders])

    def verify(self, pattern: Pattern, context: ProofContext) -> Proof:
        problem = next(_problems(_test_path(pattern, context), pattern, context), None)
        return Proof(status="failed", reason=problem) if problem else Proof(status="executed")


def _test_path(pattern: Pattern, context: ProofContext) -> str:
    if pattern.schema_version > 1 and (unknown := set(pattern.proof) - {"timeout"}):
        raise ImmunizeError(f"proof: unknown key {min(unknown)!r}; pytest takes only `timeout`")
    given: str = pattern.proof.get("pytest_relative_path", "test_template.py")
    path = os.path.normpath(given).replace("\\", "/")
    if not any(name == path or name.startswith(f"{path}/") for name in context.files):
        raise ImmunizeError(f"{given} is not in the pattern's folder; write that test")
    return path


def _problems(test: str, pattern: Pattern, context: ProofContext) -> Iterator[str]:
    files = dict(context.files)
    repros, fixes = (_named(files, stem) for stem in ("repro", "fix"))
    mended = {"as the folder stands": files}
    if len(repros) == len(fixes) == 1:
        code, output = _pytest(test, pattern, files, context)
        if code == 0:
            yield f"{test} cannot fail: it passes on {repros[0]}; make it detect the mistake"
        elif code not in _FAILED:
            yield f"pytest could not run {test} (exit {code}): {output}"
        mended = {f"on {fixes[0]}": files | {repros[0]: files[fixes[0]]}}
        if context.fixed_repro is not None:
            mended["after the guard's own fix"] = files | {repros[0]: context.fixed_repro.encode()}
    elif pattern.schema_version > 1:
        yield "exactly one fixtures/repro.<ext> and one fixtures/fix.<ext> are needed"
    for label, version in mended.items():
        code, output = _pytest(test, pattern, version, context)
        if code != 0:
            yield f"{test} does not pass {label}: {output}"


def _named(files: Mapping[str, bytes], stem: str) -> list[str]:
    return [name for name in files if os.path.splitext(name)[0] == f"fixtures/{stem}"]


def _pytest(
    test: str, pattern: Pattern, files: Mapping[str, bytes], context: ProofContext
) -> tuple[int, str]:
    env = Python(sys.executable).environment() | ({} if context.trusted else {"PATH": os.defpath})
    argv = [
        sys.executable,
        *([] if context.trusted else ["-I"]),
        "-m",
        "pytest",
        "-q",
        "--tb=short",
    ]
    argv += ["-p", "no:cacheprovider", "--rootdir=.", "--confcutdir=.", f"./{test}"]
    # The empty settings file ends pytest's search before it leaves the copy.
    copy = {f"{pattern.id}/{name}": data for name, data in files.items()} | {"pytest.ini": b""}
    with context.copy(copy) as folder:
        cwd = folder / pattern.id
        result = immunize_core.run_command(argv, cwd=cwd, env=env, timeout=context.timeout)
    if result.timed_out:
        raise ImmunizeError(f"{test} did not end within {context.timeout} s; raise its time-out")
    return result.exit_code, f"{result.stdout}\n{result.stderr}".strip()
