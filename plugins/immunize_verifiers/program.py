"""Runs the repro and the fix as programs, with the project's own toolchain."""

from __future__ import annotations

import glob
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import attrs

import immunize_core
from immunize_core import Failure, ImmunizeError, Pattern, Proof, ProofContext
from immunize_verifiers.spec import Spec, read_spec
from immunize_verifiers.toolchains import Python, Toolchain, find_toolchain, stamp

# Isolated mode leaves the script's folder off the path, and fixtures import their neighbours.
_AS_SCRIPT = (
    "import os, runpy, sys; del sys.argv[0]; "
    "sys.path.insert(0, os.path.dirname(os.path.abspath(sys.argv[0]))); "
    "runpy.run_path(sys.argv[0], run_name='__main__')"
)


class ProgramVerifier:
    name = "program"
    api_version = 1

    def toolchain(self, pattern: Pattern, context: ProofContext) -> str:
        spec = read_spec(pattern.proof)
        tools = _toolchain(spec, context)
        if tools is None:
            return "hook"
        libraries = [tools.seen(requirement.name) for requirement in spec.requires]
        programs = [stamp(tools.which(name)) for name in _programs(spec)]
        files = [glob.glob(name) for name in spec.files]
        return ascii([stamp(tools.executable), libraries, programs, files])

    def verify(self, pattern: Pattern, context: ProofContext) -> Proof:
        spec = read_spec(pattern.proof)
        tools = _toolchain(spec, context)
        if tools is None:
            reason = f"a hook does not run the project's toolchain; run `immunize add {pattern.id}`"
            return Proof(status="unavailable", reason=reason)
        if missing := next(_missing(spec, tools), None):
            return Proof(status="unavailable", reason=missing)
        problem = next(_Trial(pattern, context, spec, tools).problems(), None)
        if problem and tools.version() is None:
            return Proof(status="unavailable", reason=f"{tools.executable} does not start")
        return Proof(status="failed", reason=problem) if problem else Proof(status="executed")


@attrs.frozen
class _Trial:
    pattern: Pattern
    context: ProofContext
    spec: Spec
    tools: Toolchain

    def problems(self) -> Iterator[str]:
        repro = self._run("repro")
        if repro.exit_code == 0 and self.spec.must_exit:
            yield "the repro exits 0; make it fail, or set `fails_by: output` if it only warns"
        if not self.context.recognises(repro):
            yield f"the match rules do not match the repro's output: {_output(repro)}"
        yield from self._must_pass("the fix", self._run("fix"))
        if self.context.fixed_repro is not None:
            fixed = self._run("repro", self.context.fixed_repro)
            yield from self._must_pass("the repro, after the guard's own fix,", fixed)

    def _must_pass(self, label: str, run: Failure) -> Iterator[str]:
        if run.exit_code != 0:
            yield f"{label} exits {run.exit_code}: {_output(run)}"
        if not self.spec.must_exit and self.context.recognises(run):
            yield f"{label} still prints what the match rules match: {_output(run)}"

    def _run(self, stem: str, text: str | None = None) -> Failure:
        with self.context.fixture(self.pattern, stem, text) as (folder, name):
            self.tools.prepare(folder)
            for command in [self.spec.run] if self.spec.run else self.tools.commands():
                run = self._step(command, folder, name, stem)
                if run.exit_code != 0:
                    break
        return run

    def _step(self, command: list[str], folder: Path, name: str, stem: str) -> Failure:
        def fill(text: str) -> str:
            text = text.replace("{toolchain}", self.tools.executable)
            return text.replace("{folder}", str(folder)).replace("{file}", name)

        words = [fill(word) for word in command]
        variables = self.tools.environment() | self.spec.env
        env = {key: fill(value) for key, value in variables.items() if value is not None}
        program = self.tools.which(words[0]) if _is_name(command[0]) else str(folder / words[0])
        isolation = [] if self.context.trusted else ["-I", "-c", _AS_SCRIPT]
        argv = [program or words[0], *isolation, *words[1:]]
        result = immunize_core.run_command(argv, cwd=folder, env=env, timeout=self.context.timeout)
        if result.timed_out:
            raise ImmunizeError(
                f"the {stem} did not end within {self.context.timeout} s; "
                "raise `timeout` under `proof`, or `[verify] timeout_seconds`"
            )
        return Failure(
            command=" ".join(words),
            stdout=result.stdout,
            stderr=result.stderr,
            exit_code=result.exit_code,
            cwd=str(folder),
        )


class _OwnPython(Python):
    """Our own interpreter, with a PATH on which the project has put nothing."""

    def environment(self) -> dict[str, str]:
        return super().environment() | {"PATH": os.defpath}

    def ask(self, *arguments: str) -> str | None:
        return super().ask("-I", *arguments)


def _toolchain(spec: Spec, context: ProofContext) -> Toolchain | None:
    if context.trusted:
        return find_toolchain(spec.toolchain, context.root)
    program, script, *_ = [*(spec.run or ["python", "{file}"]), "-"]
    plain = spec.toolchain == program == "python" and not script.startswith("-")
    # Isolated mode ignores the PYTHON variables, so a proof that sets one would fail falsely.
    if plain and not spec.programs and not any(name.startswith("PYTHON") for name in spec.env):
        return _OwnPython(sys.executable)
    return None


def _missing(spec: Spec, tools: Toolchain) -> Iterator[str]:
    if not tools.executable:
        yield f"{tools.program} is not on PATH"
    for need in spec.requires:
        own = need.name in (spec.toolchain, tools.program)
        version = tools.version() if own else tools.installed(need.name)
        if version is None:
            yield f"{need.name} is not installed in this project"
        elif not need.allows(version):
            yield f"the proof needs {need.name}{need.bounds}, and this project has {version}"
    for name in _programs(spec):
        if tools.which(name) is None:
            yield f"the program {name} is not installed"
    for name in spec.files:
        if not glob.glob(name):
            yield f"this machine has no {name}"


def _programs(spec: Spec) -> list[str]:
    return [*spec.programs, *filter(_is_name, spec.run[:1])]


def _is_name(word: str) -> bool:
    return "/" not in word and "{" not in word


def _output(run: Failure) -> str:
    return f"{run.stdout}\n{run.stderr}".strip() or "(nothing)"
