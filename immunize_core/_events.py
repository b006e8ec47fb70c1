"""What hosts and listeners exchange. Named tuples, since a hook cannot afford to import attrs."""

from __future__ import annotations

from typing import Literal, NamedTuple

EventKind = Literal[
    "conversation_start",
    "user_prompt",
    "before_command",
    "after_command",
    "before_edit",
    "after_edit",
    "turn_end",
]


class Event(NamedTuple):
    """Something that happened in an assistant, in no assistant's own terms."""

    kind: EventKind
    host: str = ""
    """The host plugin's name; empty when `immunize run` sent the event."""
    cwd: str = ""
    conversation: str = ""
    """Tells one model context from another: a subagent has its own."""
    prompt: str = ""
    command: str = ""
    output: str = ""
    """Both streams, merged."""
    exit_code: int | None = None
    """None where the host does not say."""
    paths: tuple[str, ...] = ()
    """The absolute paths that an edit touches."""
    can_ask: bool = False
    """Whether an `ask` reply reaches a person, and stops the command without their yes."""
    repeated: bool = False
    """At a turn's end: a hook has already sent the model back in this turn."""


class Reply(NamedTuple):
    """A listener's answer. There is no `allow`: it would skip the user's own prompt."""

    kind: Literal["context", "ask", "deny"]
    text: str
    command: str | None = None
    """With `ask`: the command to run in place of the original if the person agrees."""


class Wake(NamedTuple):
    """One condition under which a listener is loaded. All of its parts must hold."""

    event: EventKind
    exists: str = ""
    """A path from the project root that is a file, or a folder with something in it.

    `{data}/` at its start stands for the user's data folder.
    """
    contains: tuple[str, ...] = ()
    """Texts, one of which the command or the prompt holds."""
    failed: bool = False
    """The command failed, or its output looks as if it did."""
