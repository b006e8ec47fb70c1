"""Reads, from an error's message, the name that was missing."""

from __future__ import annotations

import re
from typing import NamedTuple

from immunize_core import Diagnostic

_NAME = r"(?P<name>[\w$]+)"
_QUOTED = rf"'{_NAME}'"
_PYTHON = (
    ("member", "AttributeError", rf"^module '(?P<module>[\w.]+)' has no attribute {_QUOTED}"),
    (
        "member",
        "AttributeError",
        rf"^(?:type object )?'(?P<owner>[\w.]+)' (?:object )?has no attribute {_QUOTED}",
    ),
    ("member", "AttributeError", rf"^{_NAME}(?=$|\. Did you mean)"),  # An enum, before Python 3.12.
    ("import", "ImportError", rf"^cannot import name {_QUOTED} from '(?P<module>[\w.]+)'"),
    ("module", "ModuleNotFoundError", r"^No module named '(?P<name>[\w.]+)'"),
    ("function", "NameError", rf"^name {_QUOTED} is not defined"),
    (
        "keyword",
        "TypeError",
        rf"^(?P<owner>[\w.<>]+)\(\) got an unexpected keyword argument {_QUOTED}",
    ),
    ("keyword", "TypeError", rf"^{_QUOTED} is an invalid keyword argument for (?P<owner>\w+)"),
    ("key", "KeyError", r"^'(?P<name>[\w.-]+)'$"),
)
_SCRIPT = (
    ("call", "TypeError", rf"(?<![\w$]){_NAME}\)? is not a (?:function|constructor)"),
    ("import", "SyntaxError", rf"does not provide an export named {_QUOTED}"),
    ("import", "SyntaxError", rf"Named export {_QUOTED} not found"),
    ("import", "TS2305|TS2724|TS2614", rf"has no exported member (?:named )?{_QUOTED}"),
    ("module", "Error|TS2307", r"Cannot find module '(?P<name>[^']+)'"),
    ("module", "Error", r"""Failed to (?:resolve import "|load url )(?P<name>[^" ]+)"""),
    ("function", "ReferenceError", rf"(?<![\w$]){_NAME} is not defined"),
    ("function", "TS2304|TS2552", rf"Cannot find name {_QUOTED}"),
    ("member", "TS2339|TS2551", rf"Property {_QUOTED} does not exist on type '(?P<owner>[^']*)'"),
    ("keyword", "TS2353|TS2561", rf"known properties, (?:and|but) {_QUOTED} does not exist"),
    ("onward", "TypeError", rf"Cannot read properties of undefined \(reading {_QUOTED}\)"),
)


class Clue(NamedTuple):
    role: str
    """A role of `Use`; or `call`, of a member or an import; or `onward`, read from undefined."""
    name: str
    owner: str
    """The type, or the function that refused a keyword."""
    module: str
    python: bool
    said: str
    """The words of the message that were understood."""

    @property
    def word(self) -> str:
        """What a file must hold to be the culprit."""
        if self.role != "module":
            return self.name
        last = re.split(r"[/\\]", self.name)[-1]
        return last.rpartition(".")[2] if self.python else last.partition(".")[0]


def read_clue(error: Diagnostic) -> Clue | None:
    kind = error.kind.rpartition(".")[2]
    for python, table in ((True, _PYTHON), (False, _SCRIPT)):
        if error.language not in (("python",) if python else ("javascript", "typescript", "")):
            continue
        for role, kinds, regex in table:
            # Some runners of JavaScript print no class.
            fits = re.fullmatch(kinds, kind) or (not python and kind in ("", "Error"))
            if found := fits and re.search(regex, error.message[:500]):
                parts = found.groupdict()
                owner, module = parts.get("owner", ""), parts.get("module", "")
                return Clue(role, parts["name"], owner, module, python, found[0])
    return None
