"""What rules can ask about a Python file."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar

from immunize_astgrep import py_flow, py_imports
from immunize_astgrep.document import Document, parts, start
from immunize_astgrep.py_modules import Modules, imports_in
from immunize_astgrep.py_names import Resolver
from immunize_astgrep.py_predicates import PREDICATES, may_leave_coroutine
from immunize_astgrep.py_scopes import FUNCTIONS, IMPORTS, Binding, Scopes, words

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from immunize_core import Edit, ProjectFacts

_MAX_PARSED = 64
_NOT_POSITIONAL = ("keyword_argument", "dictionary_splat")


class PythonDocument(Document):
    functions = FUNCTIONS
    ecosystem = "python"
    predicates = PREDICATES
    screens: ClassVar[Mapping[str, Callable[[Any], bool]]] = {
        "coroutine": attrgetter("may_leave_coroutine")
    }
    common_kinds = ("call", *IMPORTS)

    def __init__(self, path: str, text: str, facts: ProjectFacts) -> None:
        super().__init__(path, text, facts)
        self.scopes = Scopes(self)
        self._resolved: dict[SgNode, Sequence[str]] = {}
        self._members: dict[tuple[SgNode, str], list[Binding]] = {}

    @cached_property
    def modules(self) -> Modules:
        return Modules.of(self.facts)

    @cached_property
    def async_names(self) -> Collection[str]:
        return self.modules.async_names(self.path, self.text)

    @cached_property
    def may_leave_coroutine(self) -> bool:
        return may_leave_coroutine(self)

    @cached_property
    def imports(self) -> list[SgNode]:
        return sorted((node for kind in IMPORTS for node in self.of_kind(kind)), key=start)

    @cached_property
    def star_imports(self) -> list[str]:
        stars = self.of_kind("wildcard_import") if "import *" in self.text else []
        statements = filter(None, map(self.parent, stars))
        return [parts(statement)[0].text() for statement in statements]

    @cached_property
    def _imported_roots(self) -> set[str]:
        imports = imports_in(self.text)
        return {(source or name).partition(".")[0] for source, name, _ in imports}

    def imported(self, module: str) -> PythonDocument | None:
        """The project file that this one would import under a name."""
        path = self.modules.find(module, self.path)
        if path is None or path == self.path:
            return self if path else None
        parsed = self.modules.parsed
        found = parsed.pop(path, None)
        if not isinstance(found, PythonDocument):
            found = PythonDocument(path, self.facts.read_text(path) or "", self.modules.facts)
            found.modules = self.modules
        if len(parsed) >= _MAX_PARSED:
            del parsed[next(iter(parsed))]
        parsed[path] = found
        return found

    def bindings(self, node: SgNode) -> list[Binding]:
        """What may have bound a variable, or an attribute of `self`."""
        if node.kind() == "identifier":
            return self.scopes.lookup(node.text(), node)
        owner = self._class_of(node.child(0)) if node.kind() == "attribute" else None
        members = self.members(owner, parts(node)[-1].text()) if owner else []
        if any(member.holder.kind() == "function_definition" for member in members):
            return []
        function = self.function(node)
        near = self.scopes.reaching([b for b in members if self.function(b.node) == function], node)
        return near if any(self.scopes.always_precedes(b.holder, node) for b in near) else members

    def members(self, cls: SgNode, name: str) -> list[Binding]:
        """What binds a name in a class's body, or on `self` in its methods."""
        if (cls, name) not in self._members:
            self._members[cls, name] = self._find_members(cls, name)
        return self._members[cls, name]

    def _find_members(self, cls: SgNode, name: str) -> list[Binding]:
        found = list(self.scopes.bound_in(cls, name))
        for attribute in filter(None, map(self.parent, self.scopes.maybe_bound(name, cls))):
            binding = self.scopes.binding(attribute) if attribute.kind() == "attribute" else None
            if binding and self._class_of(attribute.child(0)) == cls:
                found.append(binding)
        return found

    def _class_of(self, node: SgNode | None) -> SgNode | None:
        bindings = self.bindings(node) if node and node.text() in ("self", "cls") else []
        return self.class_of_self(bindings[0]) if len(bindings) == 1 else None

    def class_of_self(self, binding: Binding) -> SgNode | None:
        """The class, if the binding is a method's `self` or `cls`."""
        if binding.value or binding.node.text() not in ("self", "cls"):
            return None
        function = self.function(binding.node)
        is_method = function and self.is_method(function)
        return next(self.scopes.around(function)) if function and is_method else None

    def is_method(self, function: SgNode) -> bool:
        return next(self.scopes.around(function)).kind() == "class_definition"

    def decorators(self, node: SgNode) -> list[SgNode]:
        """The expression that names each decorator, without its arguments."""
        holder = self.parent(node)
        lines = parts(holder)[:-1] if holder and holder.kind() == "decorated_definition" else []
        return [part.field("function") or part for line in lines for part in parts(line)]

    def resolve(self, node: SgNode) -> Sequence[str]:
        if node not in self._resolved:
            self._resolved[node] = Resolver(self).expression(node) or ()
        return self._resolved[node]

    def values(self, node: SgNode) -> Sequence[SgNode]:
        if node.kind() == "named_expression":
            return parts(node)[-1:]
        return [binding.value or binding.holder for binding in self.bindings(node)]

    def uses(self, node: SgNode) -> Sequence[SgNode]:
        holder = next((up for up in self.ancestors(node) if up.kind()[:5] != "paren"), node)
        target = holder.child(0) if holder.kind() in ("assignment", "named_expression") else None
        if alias := holder.field("alias"):
            target = alias.child(0)
        binding = self.scopes.binding(target or node)
        if binding is None or binding.node.kind() not in ("identifier", "attribute"):
            return []
        return [read for read in self._reads(binding) if binding in self.bindings(read)]

    def _reads(self, binding: Binding) -> Iterable[SgNode]:
        scopes, target = self.scopes, binding.node
        if target.kind() == "identifier":
            return filter(scopes.is_read, scopes.named(target.text(), scopes.owner(binding)))
        owner = self._class_of(target.child(0))
        holders = map(self.parent, scopes.named(parts(target)[-1].text(), owner) if owner else ())
        return (h for h in holders if h and h.kind() == "attribute" and not scopes.binding(h))

    def may_refer(self, names: Mapping[str, Collection[str]]) -> bool:
        return any(
            any(words(self.text, name.rpartition(".")[2]))
            for root in self._imported_roots.intersection(names)
            for name in names[root]
        )

    def references(self, names: Collection[str]) -> Iterable[tuple[SgNode, str]]:
        return py_imports.references(self, names)

    def spell(self, name: str, at: SgNode) -> tuple[str, Sequence[Edit]] | None:
        return py_imports.spell(self, name, at)

    def rename(
        self, node: SgNode, name: str, renamed: Callable[[str], str | None]
    ) -> Sequence[Edit]:
        statement = self.parent(node)
        if statement and statement.kind() in IMPORTS:
            return py_imports.move_import(self, statement, node, renamed)
        return super().rename(node, name, renamed)

    def expects_failure(self, node: SgNode) -> bool:
        return py_flow.expects_failure(self, node)

    def is_compatibility(self, node: SgNode) -> bool:
        return py_flow.is_compatibility(self, node)

    def arguments(self, call: SgNode) -> list[SgNode]:
        given = call.field("arguments") or call.field("superclasses")
        if given and given.kind() == "generator_expression":
            return [given]
        return [part for part in parts(given) if part.kind() not in _NOT_POSITIONAL]

    def keyword(self, call: SgNode, name: str) -> SgNode | None:
        for part in parts(call.field("arguments") or call.field("superclasses")):
            if part.kind() == "keyword_argument" and parts(part)[0].text() == name:
                return part.field("value")
            if part.kind() == {"**": "dictionary_splat", "*args": "list_splat"}.get(name):
                return part
        return None

    def crash_lines(self, node: SgNode) -> Iterable[int]:
        """Before 3.11, and for an import, a traceback names the statement's first line."""
        yield from super().crash_lines(node)
        for above in self.ancestors(node):
            if above.kind() in ("block", "module"):
                break
            yield above.range().start.line + 1


DOCUMENT = PythonDocument
