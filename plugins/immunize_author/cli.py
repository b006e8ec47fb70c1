"""`immunize author-pattern`. The SDK is imported only once the command runs."""

from __future__ import annotations

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from immunize_core import ImmunizeError, printable

if TYPE_CHECKING:
    from immunize_core import Project

DEFAULT_MODEL = "claude-sonnet-4-6"


@click.command(
    "author-pattern",
    epilog="\b\nExamples:\n"
    "  immunize author-pattern --from-error failure.json --output .immunize/patterns_local",
)
@click.option(
    "--from-error",
    "source",
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of capture JSON.",
)
@click.option(
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder in which the pattern's own is made.",
)
@click.option("--model", help=f"By default the `model` setting, or {DEFAULT_MODEL}.")
@click.pass_obj
def author_pattern(
    open_project: Callable[[], Project], source: Path, output: Path, model: str | None
) -> None:
    """Have a model draft a pattern from a failure.

    Sends the redacted failure to the Anthropic API, and runs the code that comes back to prove
    it. Needs ANTHROPIC_API_KEY and the `author` extra.
    """
    if not os.environ.get("ANTHROPIC_API_KEY", "").strip():
        raise ImmunizeError("ANTHROPIC_API_KEY is not set; set it, or use `immunize pattern new`")
    if not find_spec("anthropic"):
        raise ImmunizeError("the anthropic SDK is missing; install 'immunize-sdk[author]'")
    from immunize_author._drafting import author
    from immunize_author._model import Model
    from immunize_author._payload import describe, read_failure

    with open_project() as project:
        failure = describe(read_failure(source), project.root)
        name = model or project.config.model or DEFAULT_MODEL
        _say(f"Sending the redacted failure to {name}.")
        folder = author(project, Model(name, _say), failure, output, _say)
    _say(f"Wrote {folder}. Read it before you adopt it with `immunize add {folder.name}`.")


def _say(line: str) -> None:
    click.echo(printable(line, one_line=True), err=True)
