"""`immunize sync`."""

from __future__ import annotations

import sys

import click

from immunize_cli.common import open_project, safe_line, warn
from immunize_cli.diffs import diff
from immunize_core._writer import Change


@click.command(
    "sync",
    epilog="\b\nExamples:\n  immunize sync\n  immunize sync --dry-run\n  immunize sync --check",
)
@click.option("--check", is_flag=True, help="Change nothing; exit 1 if anything would change.")
@click.option("--dry-run", is_flag=True, help="Change nothing; show a diff.")
def command(check: bool, dry_run: bool) -> None:
    """Bring emitted files in line with the immunities, the settings and newer patterns."""
    with open_project() as project:
        plan = project.sync(dry_run=check or dry_run)
    for note in plan.kept:
        warn(note)
    if dry_run:
        click.echo(diff(plan.changes), nl=False)
    for change in () if dry_run else plan.changes:
        click.echo(safe_line(f"{'out of date:' if check else _verb(change)} {change.path}"))
    if not plan.changes:
        click.echo("Everything is in sync.")
    sys.exit(check and bool(plan.changes))


def _verb(change: Change) -> str:
    return "deleted" if change.after is None else "wrote" if change.before is None else "updated"
