"""The names that a file uses, and which of them an edit replaced."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from immunize_astgrep import parse
from immunize_learn._syntax import (
    above,
    is_field,
    is_python,
    likeness,
    literal,
    of_kinds,
    parent_kind,
    text_of,
    tokens,
)

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_FUNCTIONS = ("function_definition", "function_declaration", "method_definition")
_BODIES = ("module", "block", "program", "statement_block", "class_body")
_CALLS = ("call", "call_expression", "new_expression")


class Use(NamedTuple):
    role: str
    """member, function, keyword, key, import or module."""
    context: str
    """The receiver, the callee or the module that the name belongs to."""
    name: str
    node: SgNode
    alias: str = ""
    """What an import binds."""

    @property
    def is_call(self) -> bool:
        callee = is_field(self.node, "function") or is_field(self.node, "constructor")
        return callee and parent_kind(self.node) in _CALLS

    @property
    def statement(self) -> SgNode:
        chain = (self.node, *self.node.ancestors())
        return next((node for node in chain if parent_kind(node) in _BODIES), self.node)

    @property
    def scope(self) -> str:
        return text_of(above(self.node, _FUNCTIONS), "name")

    def distance(self, line: int) -> int:
        return abs(self.node.range().start.line + 1 - line)


class File:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.text, self.root = path, text, parse(text, path)
        self.uses = list((_python_uses if is_python(path) else _script_uses)(self.root))

    def origin(self, code: str) -> tuple[str, list[str]] | None:
        """The module that a dotted name was imported from, and the names that follow it."""
        first, *rest = code.split(".")
        if not all(re.fullmatch(r"[\w$]+", part) for part in (first, *rest)):
            return None
        for use in self.uses:
            if use.alias == first and use.role == "import":
                return use.context, [use.name, *rest]
            if use.alias == first:
                is_root = is_python(self.path) and use.node.kind() == "dotted_name"
                return first if is_root else use.name, rest
        return None


def replacement(use: Use, old: File, new: File) -> Use | None:
    """What stands in the new file where the old one had `use`, if only the name is another."""
    scope = use.scope if any(other.scope == use.scope for other in new.uses) else None
    before, after = (
        [u for u in file.uses if u.role == use.role and scope in (None, u.scope)]
        for file in (old, new)
    )
    moved = use.role == "import"
    if _count(after, use, moved) >= _count(before, use, moved):
        return None
    grown = Counter(u[1:3] for u in after) - Counter(u[1:3] for u in before)
    renamed = use.context not in {u.context for u in after}
    options = [u for u in after if u[1:3] in grown and (moved or u.name != use.name)]
    score, best = max(
        ((_fit(use, u, renamed), u) for u in options), key=lambda p: p[0], default=(0.0, None)
    )
    return best if score >= 0.75 else None


def is_dropped(use: Use, old: File, new: File) -> bool:
    """Whether a keyword is gone from a call that is still made."""

    def calls(file: File) -> int:
        return sum(u.is_call and _compact(u.node) == use.context for u in file.uses)

    return _count(new.uses, use, True) < _count(old.uses, use, True) and calls(new) >= calls(old)


def _count(uses: Sequence[Use], use: Use, in_context: bool) -> int:
    same = (u for u in uses if (u.role, u.name) == (use.role, use.name))
    return sum(not in_context or u.context == use.context for u in same)


def _fit(old: Use, new: Use, renamed: bool) -> float:
    """Near 2 for a slip of the pen, and low where the statement was rewritten."""
    names = likeness(old.name.lower(), new.name.lower())
    around = likeness(_around(old), _around(new))
    if old.role == "import" and old.name == new.name:
        return 2.0
    if old.is_call != new.is_call and names < 0.5:
        return 0.0
    if old.context == new.context:
        return names + around
    return names + around - 0.6 if renamed and names >= 0.5 else 0.0


def _around(use: Use) -> list[str]:
    holder = use.node.parent() if use.is_call else None
    near = tokens(holder or use.node) if use.role != "module" else []
    return [token for token in near + tokens(use.statement)[:60] if token.strip('"') != use.name]


def _compact(node: SgNode | None) -> str:
    return re.sub(r"\s+|[?!](?=\.)", "", node.text()).replace("'", '"') if node else ""


def _python_uses(root: SgNode) -> Iterator[Use]:
    kinds = ("attribute", "call", "subscript", "import_statement", "import_from_statement")
    for node in of_kinds(root, kinds):
        if node.kind() == "attribute":
            yield Use("member", _compact(node.field("object")), text_of(node, "attribute"), node)
        elif node.kind() == "call":
            yield from _call(node.field("function"), node.field("arguments"))
        elif node.kind() != "subscript":
            yield from _python_import(node)
        elif key := literal(node.field("subscript")):
            yield Use("key", _compact(node.field("value")), key, node)


def _call(callee: SgNode | None, arguments: SgNode | None) -> Iterator[Use]:
    if callee and callee.kind() == "identifier":
        yield Use("function", "", callee.text(), callee)
    for argument in arguments.named_children() if arguments else ():
        if argument.kind() == "keyword_argument":
            yield Use("keyword", _compact(callee), text_of(argument, "name"), argument)
        for option in argument.named_children() if argument.kind() == "object" else ():
            yield Use("keyword", _compact(callee), text_of(option, "key") or option.text(), option)


def _python_import(statement: SgNode) -> Iterator[Use]:
    source = statement.field("module_name")
    if source:
        yield Use("module", "", _compact(source), source)
    for item in statement.field_children("name"):
        name = text_of(item, "name") or item.text()
        alias = text_of(item, "alias") or name.partition(".")[0]
        yield Use("import" if source else "module", _compact(source), name, item, alias)


def _script_uses(root: SgNode) -> Iterator[Use]:
    kinds = ("member_expression", "subscript_expression", "import_statement", "export_statement")
    for node in of_kinds(root, (*kinds, "call_expression", "new_expression")):
        receiver = _compact(node.field("object"))
        if node.kind() == "member_expression":
            yield Use("member", receiver, text_of(node, "property"), node)
        elif key := literal(node.field("index")):
            yield Use("member", receiver, key, node)
        elif source := node.field("source"):
            yield from _script_import(source, node)
        elif text_of(node, "function") in ("require", "import"):
            declarator = above(node, ("variable_declarator", *_BODIES))
            direct = parent_kind(node) in ("variable_declarator", "await_expression")
            bound = declarator.field("name") if declarator and direct else None
            yield from _script_import(node.find(kind="string"), bound)
        elif node.kind() in _CALLS:
            callee = node.field("function") or node.field("constructor")
            yield from _call(callee, node.field("arguments"))


def _script_import(source: SgNode | None, names: SgNode | None) -> Iterator[Use]:
    module = literal(source)
    if not (source and module):
        return
    found = names.find_all(kind="identifier") if names else []
    holders = ("import_clause", "namespace_import", "variable_declarator")
    whole = next((name.text() for name in found if parent_kind(name) in holders), "")
    yield Use("module", "", module, source, whole)
    kinds = ("import_specifier", "export_specifier", "shorthand_property_identifier_pattern")
    for item in of_kinds(names, (*kinds, "pair_pattern")) if names else ():
        name = text_of(item, "name") or text_of(item, "key") or item.text()
        yield Use(
            "import", module, name, item, text_of(item, "alias") or text_of(item, "value") or name
        )
