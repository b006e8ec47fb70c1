"""The `proof` mapping of the program verifier. Read by hand: a cache hit cannot afford cattrs."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from immunize_core import ImmunizeError

TOOLCHAINS = ("python", "node", "go", "rust", "shell")
_KEYS = ("toolchain", "requires", "run", "env", "save_as", "fails_by", "timeout")
_KINDS = ("program", "file")
_BOUND = r"(>=|<=|==|!=|<|>)(\d+(?:\.\d+)*)"
_COMPARE = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}


class Requirement(NamedTuple):
    name: str
    bounds: str

    def allows(self, version: str) -> bool:
        """Versions compare to the precision of the bound, so `==5` allows 5.1."""
        found = re.search(r"\d+(\.\d+)*", version)
        have = _numbers(found[0] if found else "0") + [0] * 3
        bounds = [(sign, _numbers(bound)) for sign, bound in re.findall(_BOUND, self.bounds)]
        return all(_COMPARE[sign](have[: len(bound)], bound) for sign, bound in bounds)


class Spec(NamedTuple):
    toolchain: str
    requires: list[Requirement]
    programs: list[str]
    files: list[str]
    run: list[str]
    env: dict[str, str | None]
    must_exit: bool


def read_spec(proof: Mapping[str, Any]) -> Spec:
    if unknown := sorted(set(proof) - set(_KEYS)):
        raise ImmunizeError(f"proof: unknown key {unknown[0]!r}; use {', '.join(_KEYS)}")
    requires = [text.partition(":") for text in _texts(proof, "requires")]
    return Spec(
        toolchain=_choice(proof.get("toolchain"), "toolchain", TOOLCHAINS),
        requires=[_requirement("".join(need)) for need in requires if need[0] not in _KINDS],
        programs=[name.strip() for kind, _, name in requires if kind == "program"],
        files=[name.strip() for kind, _, name in requires if kind == "file"],
        run=_texts(proof, "run"),
        env=_variables(proof.get("env") or {}),
        must_exit=_choice(proof.get("fails_by", "exit"), "fails_by", ("exit", "output")) == "exit",
    )


def _choice(value: object, key: str, choices: tuple[str, ...]) -> str:
    if str(value).lower() not in choices:
        raise ImmunizeError(f"proof.{key}: expected one of {', '.join(choices)}, not {value!r}")
    return str(value).lower()


def _texts(proof: Mapping[str, Any], key: str) -> list[str]:
    value = proof.get(key) or []
    if not isinstance(value, list) or not all(type(item) in (str, int) for item in value):
        raise ImmunizeError(f'proof.{key}: expected a list of texts; put "{{file}}" in quotes')
    return [str(item) for item in value]


def _variables(value: object) -> dict[str, str | None]:
    if not isinstance(value, dict) or not all(
        item is None or type(item) in (str, int) for item in value.values()
    ):
        raise ImmunizeError("proof.env: expected a mapping of names to texts in quotes")
    return {name: None if item is None else str(item) for name, item in value.items()}


def _requirement(text: str) -> Requirement:
    found = re.fullmatch(rf"((?:@[\w.-]+/)?\w[\w.-]*)((?:{_BOUND},?)*)", text.replace(" ", ""))
    if not found:
        raise ImmunizeError(
            f"proof.requires: cannot read {text!r}; write it like 'name>=2,<3' or 'program:name'"
        )
    return Requirement(found[1], found[2])


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
