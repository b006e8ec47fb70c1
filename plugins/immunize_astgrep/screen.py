"""Decides from a file's text alone whether a rule needs to see it parsed."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from immunize_astgrep.document import Document
    from immunize_astgrep.spec import Spec


class Screen:
    """The `needs` and `screen` of a guard or a rule."""

    def __init__(self, owner: Spec) -> None:
        needs = owner["needs"].items() if "needs" in owner else []
        self._options = [option.texts() for option in needs]
        self._regex = owner.get("screen")

    def check(self) -> None:
        if self._regex:
            self._regex.regex()

    def passes(self, doc: Document) -> bool:
        holds = doc.text.__contains__
        if self._options and not any(all(map(holds, option)) for option in self._options):
            return False
        return self._regex is None or self._regex.regex().search(doc.text) is not None
