"""Reads a guard's data, naming the field of whatever is wrong."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from immunize_core import GuardError

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from immunize_astgrep.conditions import Compiler

Captures: TypeAlias = "Mapping[str, SgNode | list[SgNode] | str]"
"""What each metavariable holds, by its name without dollar signs."""
Test: TypeAlias = "Callable[[Any, SgNode, Captures], Captures | None]"
"""Takes the `Document` and a node. Returns the captures, with any new ones, or None for no."""
Predicate: TypeAlias = "Callable[[Spec], Test]"


class Spec:
    """A value in a guard, with its path."""

    def __init__(self, value: Any, path: str, compiler: Compiler | None = None) -> None:
        self.value = value
        self.path = path
        self.compiler = compiler

    def fail(self, problem: str) -> NoReturn:
        raise GuardError(f"{self.path}: {problem}")

    def __contains__(self, key: str) -> bool:
        return key in self.mapping()

    def __getitem__(self, key: str) -> Spec:
        child = Spec(self.mapping().get(key), f"{self.path}.{key}", self.compiler)
        return child if key in self else child.fail("this key is required")

    def get(self, key: str) -> Spec | None:
        return self[key] if key in self.mapping() else None

    def mapping(self) -> Mapping[str, Any]:
        if not isinstance(self.value, (dict, Mapping)):
            self.fail(f"expected a mapping of keys to values, not {self.value!r:.60}")
        return self.value

    def only(self, *known: str) -> Spec:
        """Refuse any other key."""
        for key in self.mapping():
            if key not in known:
                self.fail(f"unknown key {key!r}; {_hint(str(key), known)}")
        return self

    def entries(self) -> list[tuple[str, Spec]]:
        return [(key, self[key]) for key in self.mapping()]

    def items(self) -> list[Spec]:
        """The items of a list. A lone value counts as a list of one."""
        if not isinstance(self.value, (list, tuple)):
            return [self]
        if not self.value:
            self.fail("the list is empty; add an item or drop the key")
        return [Spec(v, f"{self.path}[{i}]", self.compiler) for i, v in enumerate(self.value)]

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.fail(f"expected text, not {self.value!r:.60}; put it in quotes")
        return self.value

    def texts(self) -> list[str]:
        return [item.text() for item in self.items()]

    def choice(self, choices: Collection[str]) -> str:
        if self.text() not in choices:
            self.fail(f"expected one of {', '.join(choices)}, not {self.value!r:.60}")
        return self.text()

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self.fail(f"expected true or false, not {self.value!r:.60}")
        return self.value

    def number(self) -> int:
        if type(self.value) is not int:
            self.fail(f"expected a whole number, not {self.value!r:.60}")
        return self.value

    def regex(self) -> re.Pattern[str]:
        try:
            return re.compile(self.text())
        except (re.error, OverflowError) as error:
            self.fail(f"invalid regular expression ({error})")

    def names(self) -> Callable[[str], bool]:
        """Match whole names: `*` stands for anything, and a leading `^` makes a regex."""
        exact, wild = set(), []
        for item in self.items():
            if item.text().startswith("^"):
                wild.append(item.regex())
            elif "*" in item.text():
                wild.append(re.compile(re.escape(item.text()).replace(r"\*", ".*")))
            else:
                exact.add(item.text())
        return lambda name: name in exact or any(regex.fullmatch(name) for regex in wild)

    def variable(self) -> str:
        """The name in `$NAME` or `NAME`."""
        name = self.text().lstrip("$")
        if not re.fullmatch(r"[A-Z][A-Z0-9_]*", name):
            self.fail(f"expected a metavariable such as $NAME, not {self.value!r:.60}")
        return name

    def test(self) -> Test:
        assert self.compiler
        return self.compiler.test(self)


def flag(holds: Callable[[Any, SgNode], object]) -> Predicate:
    """Make a predicate that takes true or false from a function of the document and the node."""

    def build(spec: Spec) -> Test:
        wanted = spec.flag()
        return lambda doc, node, found: found if bool(holds(doc, node)) is wanted else None

    return build


def _hint(key: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(key, known, 1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(sorted(known))}"
