"""Spells code so that reformatting does not change it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_STRINGS = {"string", "string_literal", "interpreted_string_literal", "raw_string_literal"}
_NUMBERS = {"integer", "float", "number", "int_literal", "integer_literal"}
_SKIPPED = {"comment", "line_comment", "block_comment", "line_continuation", ";"}
_OPERATORS = {
    *("binary_operator", "boolean_operator", "comparison_operator", "not_operator"),
    *("unary_operator", "conditional_expression", "lambda", "await", "named_expression"),
    *("binary_expression", "unary_expression", "ternary_expression", "await_expression"),
    *("attribute", "call", "subscript", "member_expression", "call_expression"),
    *("subscript_expression", "selector_expression", "field_expression", "index_expression"),
}
_ATOMS = {
    *("identifier", "attribute", "call", "subscript", "string", "parenthesized_expression"),
    *("member_expression", "call_expression", "subscript_expression"),
}
_BARE_LISTS = {"import_from_statement", "with_clause"}
_TUPLES = {"tuple", "tuple_expression"}
_QUOTED = r"(?s)([A-Za-z]*)('''|\"\"\"|'|\")(.*)\2"


def normalise(node: SgNode) -> str:
    """Return the node's tokens, joined by single spaces.

    Spacing, comments, quote style, semicolons, trailing commas and parentheses that cannot
    change the meaning are left out.
    """
    return " ".join(_tokens(node))


def _tokens(root: SgNode) -> Iterator[str]:
    pending = [(root, "")]
    while pending:
        node, parent = pending.pop()
        kind = node.kind()
        if kind in _STRINGS and node.is_named():
            yield _string(node.text())
        elif node.is_leaf():
            if text := node.text().strip():
                yield text.lower() if kind in _NUMBERS else text
        else:
            children = [child for child in node.children() if child.kind() not in _SKIPPED]
            if _is_redundant(kind, parent, children):
                pending.append((children[1], parent))
            else:
                pending += [(child, kind) for child in reversed(_significant(kind, children))]


def _is_redundant(kind: str, parent: str, children: list[SgNode]) -> bool:
    if kind != "parenthesized_expression" or len(children) != 3:
        return False
    return parent not in _OPERATORS or children[1].kind() in _ATOMS


def _significant(kind: str, children: list[SgNode]) -> list[SgNode]:
    kinds = [child.kind() for child in children]
    lone_item = kind in _TUPLES and len(kinds) == 4
    if kinds[-2:-1] == [","] and kinds[-1] in (")", "]", "}", ">") and not lone_item:
        children = children[:-2] + children[-1:]
    lone_name = kind == "formal_parameters" and len(children) == 3
    if kind in _BARE_LISTS or (lone_name and children[1].text().isidentifier()):
        return [child for child in children if child.kind() not in ("(", ")")]
    return children


def _string(text: str) -> str:
    quoted = re.fullmatch(_QUOTED, text)
    if not quoted:
        return text
    body = re.sub(r"\\?['\"]", "'", quoted[3]).replace("\n", r"\n")
    return f'{quoted[1].lower().replace("u", "")}"{body}"'
