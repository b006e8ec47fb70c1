from __future__ import annotations

from pathlib import Path

import click

from immunize_cli import installing
from immunize_core import ImmunizeError


@click.command(
    "install-skill",
    epilog="\b\nExamples:\n  immunize install-skill\n  immunize install-skill --host codex",
)
@installing.host_option
@installing.project_dir_option
@click.option("--force", is_flag=True, help="Replace the skill even if it was edited.")
def command(hosts: tuple[str, ...], project_dir: Path | None, force: bool) -> None:
    """Install the immunize-manager skill alone, by default for Claude Code."""
    if project_dir and not project_dir.is_dir():
        raise ImmunizeError(f"{project_dir} is not a folder; name the project's folder")
    setup = installing.begin(project_dir, force=force)
    chosen = installing.named(hosts) or [installing.DEFAULT_HOST]
    for host in chosen:
        setup.settings_of(host)  # Refuses an unknown name.
    setup.add_files(chosen, (), only="/immunize-manager/")
    installing.refuse_kept(setup)
    if not installing.finish(setup):
        installing.show("The skill is already installed.")
