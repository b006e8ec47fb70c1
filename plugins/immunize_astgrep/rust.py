"""Rust, as guard rules see it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from immunize_astgrep import rust_drops, rust_sources
from immunize_astgrep import rust_syntax as rust
from immunize_astgrep.document import Document
from immunize_astgrep.languages import parse_with
from immunize_astgrep.predicates import some
from immunize_astgrep.rust_macros import as_calls
from immunize_astgrep.rust_names import Binding, Names
from immunize_astgrep.spec import Captures, Predicate, Spec, Test, flag

if TYPE_CHECKING:
    from ast_grep_py import SgNode


def _typed(spec: Spec) -> Test:
    search = spec.regex().search
    return lambda doc, node, found: found if search(doc.names.type_of(node)) else None


def _named(spec: Spec) -> Test:
    wanted = spec.names()
    return lambda doc, node, found: (
        found if node.kind() == "call_expression" and wanted(rust.method(node)[1]) else None
    )


def _same_place(spec: Spec) -> Test:
    name = spec.variable()
    assert spec.compiler
    spec.compiler.wanted.append((name, spec))

    def holds(doc: Rust, node: SgNode, found: Captures) -> Captures | None:
        other, here = found.get(name), rust_drops.place(doc, node)
        if not here or other is None or isinstance(other, (list, str)):
            return None
        return found if here == rust_drops.place(doc, other) else None

    return holds


def _guards(doc: Document, node: SgNode) -> Iterator[SgNode]:
    for condition in rust.conditions(doc, node):
        yield from rust.descendants(condition)


def _chain(doc: Document, node: SgNode) -> Iterator[SgNode]:
    link: SgNode | None = node
    while link:
        yield (link := rust.referent(link))
        link = rust.method(link)[0]


def _declaration(doc: Rust, node: SgNode) -> list[SgNode]:
    bound = doc.names.binding(node)
    return [bound.holder] if bound else []


_PREDICATES: dict[str, Predicate] = {
    "typed": _typed,
    "named": _named,
    "receiver": some(lambda doc, node: [rust.method(node)[0]]),
    "chain": some(_chain),
    "taken_from": some(rust_sources.sources),  # type: ignore[arg-type]
    "declaration": some(_declaration),  # type: ignore[arg-type]
    "definition": some(lambda doc, node: [doc.names.definition(node)]),  # type: ignore[attr-defined]
    "guarded": some(_guards),
    "alive": some(rust_drops.alive_at),  # type: ignore[arg-type]
    "same_place": _same_place,
    "test_code": flag(rust.is_test_code),
}


class Rust(Document):
    functions = rust.FUNCTIONS
    predicates = _PREDICATES
    common_kinds = ("function_item", "struct_item", "const_item")

    @cached_property
    def root(self) -> SgNode:
        plain = parse_with(self.text, "rust")
        respelled = as_calls(self.text, plain)
        return plain if respelled == self.text else parse_with(respelled, "rust")

    @cached_property
    def names(self) -> Names:
        return Names(self)

    @cached_property
    def plain_calls(self) -> dict[str, list[SgNode]]:
        """The calls that have no receiver, by their path."""
        calls: dict[str, list[SgNode]] = {}
        for call in self.of_kind("call_expression"):
            receiver, name = rust.method(call)
            if not receiver:
                calls.setdefault(name, []).append(call)
        return calls

    def values(self, node: SgNode) -> Sequence[SgNode]:
        bound = self.names.binding(node)
        return (bound.value,) if bound and bound.value and not self.is_reassigned(bound) else ()

    def is_reassigned(self, bound: Binding) -> bool:
        function = self.function(bound.name)
        return function is not None and self.assignments(bound, function.text()) > 0

    def assignments(self, bound: Binding, code: str) -> int:
        changed = rf"(?<![\w.*])(?<!let )(?<!mut ){re.escape(bound.name.text())} *[-+*/]?=[^=>]"
        return len(re.findall(changed, code))

    def expects_failure(self, node: SgNode) -> bool:
        if "should_panic" not in self.text and "catch_unwind" not in self.text:
            return False
        caught = any(rust.method(up)[1].endswith("catch_unwind") for up in self.ancestors(node))
        return caught or any("should_panic" in each for each in rust.attributes(self, node))


DOCUMENT = Rust
