"""What the `memory` commands share: options, `--json` and printing."""

from __future__ import annotations

import functools
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from immunize_core import decode_text, printable
from immunize_memory._lesson import KINDS, SEVERITIES

if TYPE_CHECKING:
    from immunize_core import Project

Result = tuple[dict[str, Any], Iterable[str]]
"""What `--json` prints, and the lines that a person gets."""
Action = Callable[..., Result]

_LARGEST_INPUT = 10_000_000

KIND = click.option("--kind", type=click.Choice(KINDS, case_sensitive=False))
DOMAIN = click.option(
    "--domain", "domains", multiple=True, metavar="NAME", help="Repeat it, or use commas."
)


def field_options(action: Action) -> Action:
    options = [
        click.option("--correction", help="How to mend the mistake."),
        click.option("--example", help="The practice at work."),
        click.option("--severity", type=click.Choice(SEVERITIES, case_sensitive=False)),
        DOMAIN,
        click.option("--bad", metavar="CODE", help="Code that makes the mistake, for `promote`."),
        click.option("--good", metavar="CODE", help="The same code, mended."),
        click.option("--language", help="The language of --bad and --good."),
    ]
    for option in reversed(options):
        action = option(action)
    return action


def examples(*lines: str) -> str:
    return "\b\nExamples:" + "".join(f"\n  immunize memory {line}" for line in lines)


def command(
    group: click.Group, name: str, lines: Sequence[str]
) -> Callable[[Action], click.Command]:
    def register(action: Action) -> click.Command:
        @functools.wraps(action)
        def run(open_project: Callable[[], Project], /, as_json: bool, **arguments: Any) -> None:
            with open_project() as project:
                _print(action(project, **arguments), as_json)

        made = group.command(name, epilog=examples(*lines))(click.pass_obj(run))
        made.short_help = made.get_short_help_str(limit=80)
        made.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))
        return made

    return register


def _print(result: Result, as_json: bool) -> None:
    data, lines = result
    text = json.dumps(data, ensure_ascii=False) if as_json else printable("\n".join(lines))
    if text:
        # As bytes: a console's code page must not decide whether a lesson can be printed.
        click.echo(text.encode("utf-8", "replace"))


def standard_input() -> str:
    if sys.stdin.isatty():
        raise click.UsageError("nothing is piped in; give a file or pipe the text")
    return decode_text(sys.stdin.buffer.read(_LARGEST_INPUT))
