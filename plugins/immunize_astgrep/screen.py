"""Decides from a file's text alone whether a rule needs to see it parsed, and where."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from immunize_astgrep.document import Document
    from immunize_astgrep.spec import Spec


class Screen:
    """The `needs`, `screen` and `at` of a guard or a rule."""

    def __init__(self, owner: Spec) -> None:
        needs = owner["needs"].items() if "needs" in owner else []
        self._options = [option.texts() for option in needs]
        self._owner = owner

    @cached_property
    def _screens(self) -> list[re.Pattern[str]]:
        return self._regexes("screen")

    @cached_property
    def _places(self) -> list[re.Pattern[str]]:
        return self._regexes("at")

    def _regexes(self, key: str) -> list[re.Pattern[str]]:
        return [item.regex() for item in self._owner[key].items()] if key in self._owner else []

    def check(self) -> None:
        self._regexes("screen")
        self._regexes("at")

    def passes(self, doc: Document) -> bool:
        holds = doc.text.__contains__
        if self._options and not any(all(map(holds, option)) for option in self._options):
            return False
        return not self._screens or any(regex.search(doc.text) for regex in self._screens)

    def places(self, doc: Document) -> list[SgNode] | None:
        """The nodes that hold the last character of a match of `at`; None if there is no `at`."""
        if not self._places:
            return None
        offsets = sorted({hit.end() - 1 for at in self._places for hit in at.finditer(doc.text)})
        return list(dict.fromkeys(node for offset in offsets for node in doc.covering(offset)))
