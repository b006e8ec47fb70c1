"""Splits POSIX shell text into simple commands. It runs nothing and accepts any input."""

from __future__ import annotations

import re
from typing import NamedTuple

MAX_DEPTH = 40

_BLANKS = re.compile(r"(?:[ \t\r]+|\\\r?\n|#[^\n]*)+")
_OPERATOR = re.compile(r"&&|\|\||\|&|;;&?|;&|[;|&\n]")
_REDIRECT = re.compile(r"\d*(<<<|<<-?|>>|>\||[<>]&|<>|[<>](?!\())|&>>?")
_PLAIN = re.compile(r"[^ \t\r\n;&|<>()'\"\\`$]+")
_QUOTED = re.compile(r"[^\"\\`$]+")
_ANSI_STRING = re.compile(r"\$'((?:\\.|[^'\\])*)'?", re.DOTALL)
_EMPTY_PARENS = re.compile(r"\([ \t]*\)")
_KEYWORDS = frozenset({"!", "{", "}", "then", "else", "fi", "do", "done"})
_TESTS = frozenset({"if", "elif", "while", "until"})


class Word(NamedTuple):
    text: str
    """Without its quotes. Expansions stay as they were written."""
    start: int
    end: int


class Simple(NamedTuple):
    words: tuple[Word, ...]
    tried: bool
    """A condition, or one side of `||`: its author has allowed for its failure."""


class Subshell(NamedTuple):
    body: list[Simple | Subshell]


def parse(text: str) -> list[Simple | Subshell]:
    return _Parser(text).block("", 0)


class _Block:
    """The commands read so far at one level of nesting."""

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.nodes: list[Simple | Subshell] = []
        self.words: list[Word] = []
        self.tried = False
        self.in_case_label = False

    def add(self, word: Word) -> None:
        if word.text == "esac" and not self.words:
            self.in_case_label = False
        elif self.in_case_label:
            return
        elif self.words or not (word.text in _KEYWORDS or word.text in _TESTS):
            self.words.append(word)
        elif word.text in _TESTS:
            self.tried = True
        if len(self.words) == 3 and (self.words[0].text, word.text) == ("case", "in"):
            self.words, self.in_case_label = [], True

    def end(self, operator: str) -> None:
        if self.words and self.words[0].text == "[[" and self.words[-1].text != "]]":
            return
        if self.words:
            self.nodes.append(Simple(tuple(self.words), self.tried or operator == "||"))
        if self.words or operator != "\n":
            self.tried = operator == "||"
        self.words = []
        self.in_case_label |= operator.startswith((";;", ";&"))


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.heredocs: list[str] = []

    def block(self, closer: str, depth: int) -> list[Simple | Subshell]:
        block = _Block(depth)
        if depth > MAX_DEPTH:
            self.at = len(self.text)
        while self._skip_blanks():
            if self.text[self.at] == closer and not (closer == ")" and block.in_case_label):
                self.at += 1
                break
            self._token(block, closer)
        block.end(";")
        return block.nodes

    def _token(self, block: _Block, closer: str) -> None:
        if found := self._take(_REDIRECT):
            self._skip_blanks()
            target = self._word(block, closer)
            if found[1] in ("<<", "<<-"):
                self.heredocs.append(target.text)
        elif found := self._take(_OPERATOR):
            block.end(found[0])
            if found[0] == "\n":
                self._skip_heredocs()
        elif self.text[self.at] in "()":
            self._parenthesis(block)
        else:
            block.add(self._word(block, closer))

    def _parenthesis(self, block: _Block) -> None:
        if block.in_case_label or self.text[self.at] == ")":
            block.in_case_label &= self.text[self.at] == "("
            self.at += 1
        elif block.words and self._take(_EMPTY_PARENS):
            block.words = [block.words[-1]._replace(text="function"), block.words[-1]]
            block.end(";")
        elif block.words or self.text.startswith("((", self.at):
            self._skip_brackets("(", ")")  # An array or arithmetic.
        else:
            self._subshell(block, 1, ")")

    def _word(self, block: _Block, closer: str) -> Word:
        start, parts = self.at, []
        while self.at < len(self.text) and self.text[self.at] != closer:
            if self.text.startswith(("<(", ">("), self.at):
                parts.append(self._subshell(block, 2, ")"))
            elif self.text[self.at] in " \t\r\n;&|<>()":
                break
            else:
                parts.append(self._part(block))
        return Word("".join(parts), start, self.at)

    def _part(self, block: _Block) -> str:
        if found := self._take(_PLAIN):
            return found[0]
        if found := self._take(_ANSI_STRING):
            return found[1]
        if self.text[self.at] == "'":
            start, end = self.at + 1, self._find("'", self.at + 1)
            self.at = min(end + 1, len(self.text))
            return self.text[start:end]
        if self.text[self.at] == '"':
            return self._double_quoted(block)
        return self._escape_or_expansion(block, quoted=False)

    def _double_quoted(self, block: _Block) -> str:
        self.at += 1
        parts = []
        while self.at < len(self.text) and self.text[self.at] != '"':
            found = self._take(_QUOTED)
            parts.append(found[0] if found else self._escape_or_expansion(block, quoted=True))
        self.at = min(self.at + 1, len(self.text))
        return "".join(parts)

    def _escape_or_expansion(self, block: _Block, *, quoted: bool) -> str:
        start, pair = self.at, self.text[self.at : self.at + 2]
        if pair[0] == "\\":
            self.at += len(pair)
            literal = quoted and pair[1:] not in '$`"\\\n'
            return pair if literal else pair[1:].strip("\n")
        if pair[0] == "`":
            return self._subshell(block, 1, "`")
        if pair == "${" or self.text.startswith("$((", start):
            self._skip_brackets(*("{}" if pair == "${" else "()"))
        elif pair == "$(":
            self._subshell(block, 2, ")")
        else:
            self.at += 1
        return self.text[start : self.at]

    def _subshell(self, block: _Block, opener_length: int, closer: str) -> str:
        start = self.at
        self.at += opener_length
        block.nodes.append(Subshell(self.block(closer, block.depth + 1)))
        return self.text[start : self.at]

    def _skip_brackets(self, opener: str, closer: str) -> None:
        depth = 0
        while self.at < len(self.text):
            letter = self.text[self.at]
            self.at += 1
            depth += (letter == opener) - (letter == closer)
            if letter == closer and depth <= 0:
                return

    def _skip_heredocs(self) -> None:
        for delimiter in self.heredocs:
            while self.at < len(self.text):
                start, end = self.at, self._find("\n", self.at)
                self.at = min(end + 1, len(self.text))
                if self.text[start:end].strip() == delimiter:
                    break
        self.heredocs = []

    def _skip_blanks(self) -> bool:
        self._take(_BLANKS)
        return self.at < len(self.text)

    def _find(self, letter: str, start: int) -> int:
        found = self.text.find(letter, start)
        return len(self.text) if found < 0 else found

    def _take(self, regex: re.Pattern[str]) -> re.Match[str] | None:
        found = regex.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found
