"""What the `task` commands share: their output, their exit codes and how they ask a person."""

from __future__ import annotations

import functools
import json
import sys
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from immunize_core import ImmunizeError, printable
from immunize_task import documents, grants

if TYPE_CHECKING:
    from immunize_core import Project
    from immunize_task.proposals import Confirm, Question

token_option = click.option("--token", hidden=True)


class Output(NamedTuple):
    data: dict[str, Any]
    lines: Iterable[str]
    ok: bool = True


def subcommand(
    group: click.Group, name: str, *examples: str
) -> Callable[[Callable[..., Output]], click.Command]:
    """Make a command of a function that takes the project and returns an `Output`."""

    def decorate(function: Callable[..., Output]) -> click.Command:
        @click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
        @functools.wraps(function)
        @click.pass_obj
        def run(open_project: Callable[[], Project], /, as_json: bool, **options: Any) -> None:
            def act() -> Output:
                with open_project() as project:
                    return function(project, **options)

            _print(_attempt(act, as_json), as_json)

        epilog = "\b\nExamples:\n" + "\n".join(f"  immunize task {row}" for row in examples)
        return group.command(name, epilog=epilog)(run)

    return decorate


def person(project: Project, token: str | None) -> Confirm:
    """A token comes from a hook, which adds it to the command behind the host's own dialog."""
    if token is None:
        return _ask
    grant = grants.redeem(project, token)  # Used up even if the command is then refused.

    def check(question: Question) -> None:
        if grant is None:
            raise ImmunizeError("that approval is used, expired or unknown; run this again")
        if grant.digest != question.digest:
            raise ImmunizeError("the intent or the worktree changed meanwhile; run this again")

    return check


def _ask(question: Question) -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        raise ImmunizeError(
            "this needs a person's yes, and nobody can be asked here; "
            "the user must run this command in a terminal"
        )
    asked = time.time()
    click.echo(f"{question.text}\nAgree? [y/N] ", nl=False, err=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise ImmunizeError("not agreed, so nothing was changed")
    if time.time() - asked > grants.APPROVAL_SECONDS:
        raise ImmunizeError("the question expired before it was answered; run this again")


def _attempt(act: Callable[[], Output], as_json: bool) -> Output:
    try:
        try:
            return act()
        except OSError as error:
            raise ImmunizeError(f"{error}; mend that and run this again") from None
    except ImmunizeError as error:
        if as_json:
            click.echo(json.dumps({"ok": False, "error": str(error)}))
        raise


def _print(output: Output, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({"ok": output.ok, **output.data}, default=documents.plain))
    else:
        click.echo(printable("\n".join(output.lines)))
    if not output.ok:
        raise click.exceptions.Exit(1)
