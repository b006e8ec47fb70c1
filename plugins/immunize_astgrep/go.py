"""Go, as guard rules see it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from immunize_astgrep import go_flow, go_zero
from immunize_astgrep import go_syntax as go
from immunize_astgrep.document import Document, start
from immunize_astgrep.go_flow import Variables, Write
from immunize_astgrep.go_threads import Threads, held_lock
from immunize_astgrep.go_types import Types
from immunize_astgrep.predicates import some
from immunize_astgrep.spec import Predicate, Spec, Test, flag

if TYPE_CHECKING:
    from ast_grep_py import SgNode


def _typed(spec: Spec) -> Test:
    search = spec.regex().search
    return lambda doc, node, found: (
        found if search(doc.types.underlying(doc.types.of(node))) else None
    )


def _lock(spec: Spec) -> Test:
    wanted = [item.choice(("write", "read", "none")) for item in spec.items()]
    return lambda doc, node, found: found if held_lock(doc, node) in wanted else None


def _guards(doc: Go, node: SgNode) -> Iterator[SgNode]:
    for condition, _ in go_flow.conditions(doc, node):
        inner = (each for each in go.descendants(condition) if each.kind() != "expression_list")
        yield from (each for each in inner if not _is_assigned(doc, each))


def _outcome(truth: bool) -> Callable[[Go, SgNode], Iterator[SgNode]]:
    return lambda doc, node: go_flow.facts(doc, node, truth)


def _status(doc: Go, node: SgNode) -> list[SgNode]:
    statement = doc.binder(node)
    names = go.targets(statement) if statement else []
    return names[-1:] if statement and len(names) > len(go.sources(statement)) else []


def _declaration(doc: Go, node: SgNode) -> list[SgNode | None]:
    if node.kind() == "selector_expression":
        return [doc.types.field(node)]
    declared = doc.variables.declaration(node)
    return [declared.statement] if declared else []


def _is_assigned(doc: Go, node: SgNode) -> bool:
    above = doc.parent(node)
    if above is None or above.kind() != "expression_list":
        return above is not None and above.kind() in ("inc_statement", "dec_statement")
    statement = doc.parent(above)
    return statement is not None and statement.field("left") == above


_PREDICATES: dict[str, Predicate] = {
    "typed": _typed,
    "declaration": some(_declaration),  # type: ignore[arg-type]
    "definition": some(lambda doc, node: [doc.types.definition(node)]),  # type: ignore[attr-defined]
    "status": some(_status),  # type: ignore[arg-type]
    "assigned": flag(_is_assigned),
    "zero": flag(go_zero.is_zero),
    "never_set": flag(go_zero.is_never_set),
    "guarded": some(_guards),  # type: ignore[arg-type]
    "known_true": some(_outcome(True)),  # type: ignore[arg-type]
    "known_false": some(_outcome(False)),  # type: ignore[arg-type]
    "shared": flag(lambda doc, node: doc.threads.is_shared(node)),
    "lock": _lock,
}


class Go(Document):
    functions = go.FUNCTIONS
    predicates = _PREDICATES
    common_kinds = (*go_flow.BINDERS, "type_spec", "type_alias", "import_spec")

    @cached_property
    def variables(self) -> Variables:
        return Variables(self)

    @cached_property
    def types(self) -> Types:
        return Types(self)

    @cached_property
    def threads(self) -> Threads:
        return Threads(self)

    def resolve(self, node: SgNode) -> Sequence[str]:
        package = node.field("operand") if node.kind() == "selector_expression" else None
        path = self._imports.get(package.text()) if package else None
        if not package or not path or self.variables.declaration(package):
            return ()
        return (f"{path}.{go.field_text(node, 'field')}",)

    def values(self, node: SgNode) -> Sequence[SgNode]:
        declared = self.variables.declaration(node) if node.kind() == "identifier" else None
        if not declared or declared.target == node or self.variables.is_global(declared):
            return ()
        return self.variables.reaching(node, declared)

    def uses(self, node: SgNode) -> Sequence[SgNode]:
        """`node` is an assigned expression, or a name that is declared without one."""
        name: SgNode | None = node
        if statement := self.binder(node):
            name = dict(zip(go.sources(statement), go.targets(statement), strict=False)).get(node)
        declared = self.variables.declaration(name) if name else None
        if not declared or (name == node and declared.target != node):
            return ()
        later = (m for m in self.mentions(declared) if start(m) > start(node))
        return [m for m in later if not _is_assigned(self, m) and node in self.values(m)]

    def binder(self, node: SgNode) -> SgNode | None:
        """The declaration or assignment that has this expression as one of its values."""
        listed = self.parent(node)
        statement = self.parent(listed) if listed and listed.kind() == "expression_list" else None
        binds = statement is not None and statement.kind() in go_flow.BINDERS
        return statement if statement and binds and node in go.sources(statement) else None

    def mentions(self, declared: Write) -> list[SgNode]:
        """Every other occurrence of a variable."""
        name = declared.target.text()
        top = [up for up in self.ancestors(declared.target) if up.kind() in go.FUNCTIONS]
        named = self._identifiers(top[-1] if top else self.root).get(name, ())
        return [
            other
            for other in named
            if other != declared.target and self.variables.declaration(other) == declared
        ]

    def expects_failure(self, node: SgNode) -> bool:
        if not self.path.endswith("_test.go"):
            return False
        callees = (go.field_text(up, "function") for up in self.ancestors(node))
        function = self.function(node)
        recovers = function is not None and "recover()" in function.text()
        return recovers or any("anic" in callee for callee in callees)

    def _identifiers(self, within: SgNode) -> dict[str, list[SgNode]]:
        if within not in self._by_name:
            named = self._by_name[within] = {}
            for node in self.of_kind("identifier", within):
                named.setdefault(node.text(), []).append(node)
        return self._by_name[within]

    @cached_property
    def _by_name(self) -> dict[SgNode, dict[str, list[SgNode]]]:
        return {}

    @cached_property
    def _imports(self) -> dict[str, str]:
        specs = self.of_kind("import_spec")
        paths = ((spec, go.field_text(spec, "path").strip('"`')) for spec in specs)
        return {go.field_text(s, "name") or path.rpartition("/")[2]: path for s, path in paths}


DOCUMENT = Go
