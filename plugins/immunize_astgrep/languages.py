"""Which grammar reads a file, and which module knows its language."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from immunize_core import GuardError

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from immunize_astgrep.document import Document

GRAMMARS = {
    "python": {".py": "python"},
    "javascript": dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript"),
    "typescript": {".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx"},
    "go": {".go": "go"},
    "rust": {".rs": "rust"},
}
_BY_SUFFIX = {suffix: name for name, suffixes in GRAMMARS.items() for suffix in suffixes}
_MODULES = {"javascript": "js", "typescript": "js"}


def language_of(path: str) -> str | None:
    """Return a file's language as patterns name it, or None if no guard can read it."""
    return _BY_SUFFIX.get(_suffix(path))


def grammar_of(path: str) -> str:
    language = language_of(path)
    if language is None:
        raise GuardError(f"{path} is not in a language that guards read ({', '.join(GRAMMARS)})")
    return GRAMMARS[language][_suffix(path)]


def parse(text: str, path: str) -> SgNode:
    """Parse text with the grammar that the path's suffix calls for. Syntax errors are tolerated."""
    return parse_with(text, grammar_of(path))


def parse_with(text: str, grammar: str) -> SgNode:
    from ast_grep_py import SgRoot

    try:
        return SgRoot(text, grammar).root()
    except UnicodeEncodeError:
        # A lone surrogate becomes one "?", so that offsets stay right.
        return SgRoot(text.encode("utf-8", "replace").decode(), grammar).root()


@cache
def has_kind(grammar: str, kind: str) -> bool:
    """JavaScript lacks some kinds that TypeScript has, and one rule serves both."""
    try:
        parse_with("", grammar).find(kind=kind)
    except RuntimeError:
        return False
    return True


@cache
def document_class(language: str) -> type[Document]:
    """Import a language's module, whose `DOCUMENT` is its subclass of `Document`."""
    name = f"immunize_astgrep.{_MODULES.get(language, language)}"
    found: type[Document] = import_module(
        name if find_spec(name) else "immunize_astgrep.document"
    ).DOCUMENT
    return found


def _suffix(path: str) -> str:
    return path[path.rfind(".") :].lower()
