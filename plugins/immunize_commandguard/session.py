"""Follows a command line from left to right, to know where and how each program would start."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import attrs

from immunize_commandguard.syntax import Simple, Subshell, Word, parse

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)\}")
_ACTIVATE = re.compile(r"activate(\.\w+)?$", re.IGNORECASE)
_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh"})
_MAX_SHELLS = 4

# Programs that start the rest of their arguments here, each with its options that take a value.
_WRAPPERS = {
    "command": "",
    "doas": "-u -C",
    "env": "-u --unset",
    "exec": "-a",
    "nice": "-n --adjustment",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g -p -C -U --user --group",
    "time": "-f -o",
    "timeout": "-k -s --kill-after --signal",
    "xargs": "-a -d -E -I -L -n -P -s",
}
_PROBES = frozenset({"which", "type", "hash", "where", "whereis"})
# After one of these, what is on PATH can no longer be read from the disk as it is now.
_CHANGES_PATH = re.compile(
    r"(source|\.|eval|ln|update-alternatives|module|deactivate|pyenv|asdf|mise|nvm)( |$)"
    r"|(apt|apt-get|apk|dnf|yum|pacman|zypper|brew|port|uv python) (.* )?(install|add|-S\w*)\b"
)


@attrs.frozen(kw_only=True)
class State:
    """The shell at one point of a command line."""

    folder: str | None
    """Absolute; None after a `cd` to a place that only the running shell would know."""
    variables: Mapping[str, str]
    activated: bool = False
    """The command line itself has activated an environment."""
    uncertain: bool = False
    """An earlier command may have changed which programs exist."""
    provided: frozenset[str] = frozenset()
    """Programs that the command line has defined or looked for."""

    def expand(self, text: str) -> str | None:
        """Fill in variables and `~`; None if the value depends on running something."""
        known = {**self.variables, "PWD": self.folder or "$"}
        text = _VARIABLE.sub(lambda found: known.get(found[1] or found[2], "$"), text)
        return None if "$" in text or "`" in text else os.path.expanduser(text)

    def assign(self, word: str) -> State:
        name, _, text = word.partition("=")
        value = self.expand(text)
        return attrs.evolve(
            self,
            variables={**self.variables, name: "$" if value is None else value},
            uncertain=self.uncertain or (name == "PATH" and not self._can_search(value)),
        )

    def _can_search(self, path: str | None) -> bool:
        # A folder that is not there yet may be made by an earlier part of the command line.
        before = self.variables.get("PATH", "").split(os.pathsep)
        added = set((path or "").split(os.pathsep)).difference(before)
        folders = (os.path.join(self.folder or "", folder) for folder in added)
        return path is not None and all(map(os.path.isdir, folders))


@attrs.frozen(kw_only=True)
class Call:
    """A program about to start, without the assignments and wrappers in front of it."""

    words: tuple[Word, ...]
    state: State
    tried: bool
    text: str
    """What the offsets of `words` refer to: the command line, or a script given to `sh -c`."""
    within: Word | None
    """That script's place in the command line."""

    @property
    def argv(self) -> list[str]:
        return [word.text for word in self.words]


def calls(text: str, folder: str) -> Iterator[Call]:
    return _walk(parse(text), State(folder=folder, variables=os.environ), text, ())


def _walk(
    nodes: Sequence[Simple | Subshell], state: State, text: str, shells: tuple[Word, ...]
) -> Iterator[Call]:
    for node in nodes:
        if isinstance(node, Subshell):
            yield from _walk(node.body, state, text, shells)
            continue
        words, own = _unwrap(node.words, state)
        if not words:
            state = own
            continue
        within = shells[0] if shells else None
        yield Call(words=words, state=own, tried=node.tried, text=text, within=within)
        if (script := _script(words)) and len(shells) < _MAX_SHELLS:
            login = any(re.fullmatch(r"--login|-\w*[il]\w*", word.text) for word in words)
            inner = attrs.evolve(own, uncertain=own.uncertain or login)
            yield from _walk(parse(script.text), inner, script.text, (*shells, script))
        state = _after([word.text for word in words], state)


def _unwrap(words: tuple[Word, ...], state: State) -> tuple[tuple[Word, ...], State]:
    at = 0
    while at < len(words):
        text = words[at].text
        if _ASSIGNMENT.match(text):
            state, at = state.assign(text), at + 1
        elif os.path.basename(text) in _WRAPPERS and (end := _wrapped(words, at)):
            at = end
        else:
            break
    return words[at:], state


def _wrapped(words: tuple[Word, ...], at: int) -> int | None:
    """Where the command starts that the wrapper at `at` would run."""
    name = os.path.basename(words[at].text)
    at += 1
    while at < len(words) and words[at].text.startswith("-"):
        if (name, words[at].text.lower()) in (("command", "-v"), ("env", "-c"), ("env", "-i")):
            return None
        at += 2 if words[at].text in _WRAPPERS[name].split() else 1
    at += name == "timeout"
    return at if at < len(words) else None


def _script(words: tuple[Word, ...]) -> Word | None:
    if os.path.basename(words[0].text) not in _SHELLS:
        return None
    pairs = pairwise(words[1:])
    return next((word for flag, word in pairs if re.fullmatch(r"-[a-z]*c[a-z]*", flag.text)), None)


def _after(argv: list[str], state: State) -> State:
    program, *arguments = argv
    if program in ("cd", "pushd", "popd"):
        return attrs.evolve(state, folder=_destination(argv, state))
    if program in ("export", "declare", "typeset", "local"):
        for word in filter(_ASSIGNMENT.match, arguments):
            state = state.assign(word)
        return state
    if program in _PROBES or program in ("command", "alias", "function"):
        names = {argument.partition("=")[0] for argument in arguments}
        return attrs.evolve(state, provided=state.provided | names)
    if _activates(argv):
        return attrs.evolve(state, activated=True)
    if _CHANGES_PATH.match(" ".join(argv)):
        return attrs.evolve(state, uncertain=True, activated=state.activated and bool(arguments))
    return state


def _activates(argv: list[str]) -> bool:
    if argv[0] in ("source", ".", "conda", "mamba", "micromamba", "pyenv"):
        return any(_ACTIVATE.search(word) for word in argv[1:2])
    return argv[0] == "workon" or bool(_ACTIVATE.search(argv[0]))


def _destination(argv: list[str], state: State) -> str | None:
    places = [word for word in argv[1:] if word not in ("-L", "-P", "--")] or ["~"]
    place = None if argv[0] == "popd" or places[0] == "-" else state.expand(places[0])
    if place is None or (state.folder is None and not os.path.isabs(place)):
        return None
    return os.path.normpath(os.path.join(state.folder or "", place))
