"""Prints how well the bundled patterns match real, model-labelled outputs.

Run it from the repository root: python -m tests.benchmarks.accuracy [--misses] [FILE.jsonl]
"""

import argparse
import json
import re
import tempfile
from collections import defaultdict
from pathlib import Path

from immunize_core import Failure, Project

SAMPLES = Path(__file__).resolve().parent.parent / "data" / "failures.jsonl"
LANGUAGES = {"py": "Python, shell", "sh": "Python, shell", "js": "JS, TS", "go": "Go", "rs": "Rust"}


def coloured(text):
    if "\x1b" in text:
        return text
    return re.sub(
        r"\w*Error|\berror\b|\bpanic|'[^'\n]*'|\b\d+\b(?![;m])", "\x1b[1;31m\\g<0>\x1b[0m", text
    )


FORMS = {
    "as printed": lambda out, err: (out, err),
    "merged": lambda out, err: (out + err, ""),
    "coloured": lambda out, err: (coloured(out), coloured(err)),
    "CRLF": lambda out, err: (out.replace("\n", "\r\n"), err.replace("\n", "\r\n")),
}


def read_samples(path=SAMPLES):
    return [json.loads(line) for line in Path(path).read_text("utf-8").split("\n") if line]


def judge(project, sample, form):
    """Return the expected ids that were missed, and the ids that were wrongly matched."""
    stdout, stderr = FORMS[form](sample["stdout"], sample["stderr"])
    failure = Failure(
        command=sample["command"], stdout=stdout, stderr=stderr, exit_code=sample["exit_code"]
    )
    matched = {match.pattern.id for match in project.match(failure)}
    expected = set(sample["expect"])
    return expected - matched, matched - expected - set(sample["also_ok"])


def score(project, samples, form):
    """Return samples found, samples with a mistake, and samples with a wrong match."""
    verdicts = [judge(project, sample, form) for sample in samples]
    mistakes = sum(bool(sample["expect"]) for sample in samples)
    missed, wrong = (sum(map(bool, column)) for column in zip(*verdicts, strict=True))
    return mistakes - missed, mistakes, wrong


def print_table(project, samples):
    groups = defaultdict(list)
    for sample in samples:
        groups[LANGUAGES[sample["id"][:2]]].append(sample)
    print("| Language | Samples |", " | ".join(f"{form}: found, wrong" for form in FORMS), "|")
    print("|---" * (2 + len(FORMS)) + "|")
    for name, group in {**groups, "All": samples}.items():
        cells = ("{}/{}, {}".format(*score(project, group, form)) for form in FORMS)
        print(f"| {name} | {len(group)} |", " | ".join(cells), "|")


def print_misses(project, samples):
    for sample in samples:
        verdicts = {form: judge(project, sample, form) for form in FORMS}
        for form, (missed, wrong) in verdicts.items():
            if missed or wrong:
                print(f"{sample['id']} ({form}): missed {sorted(missed)}, wrong {sorted(wrong)}")
                break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default=SAMPLES)
    parser.add_argument("--misses", action="store_true", help="also list each sample at fault")
    options = parser.parse_args()
    samples = read_samples(options.file)
    with tempfile.TemporaryDirectory() as folder, Project.open(folder) as project:
        print_table(project, samples)
        if options.misses:
            print_misses(project, samples)


if __name__ == "__main__":
    main()
