"""Runs a command, turns its failure into an immunity, and lists what the guards find."""

import sys

from immunize_core import Emitted, Failure, Project, run_command


class Checklist:
    """An emitter that this tool brings itself, with no entry point."""

    name = "checklist"
    api_version = 1
    paths = ("REVIEW.md",)

    def emit(self, immunities, facts):
        lines = [immunity.index_line for immunity in immunities]
        if lines:
            yield Emitted(path="REVIEW.md", text="\n".join(lines), block=True)


result = run_command(sys.argv[1:], timeout=600)
with Project.open(".", plugins=[Checklist()], on_warning=print) as project:
    if result.exit_code:
        failure = Failure(stdout=result.stdout, stderr=result.stderr, exit_code=result.exit_code)
        for match in project.capture(failure).matches:
            print(f"{match.pattern.id} at {match.site}, proof: {match.proof.status}")
    for finding in project.check():
        print(f"{finding.path}:{finding.line}: {finding.level}: {finding.message}")
