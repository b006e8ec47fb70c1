"""The examples of the docs, run for real."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.core.sample import BAD, ID, add_pattern
from tests.support import ROOT, tool

EXAMPLES = ROOT / "docs" / "examples"
PRICES = 'from decimal import Decimal\n\nprint(Decimal("5") * 0.2)\n'


def test_embedding(repo):
    add_pattern(repo)
    repo.write("app.py", BAD)
    result = repo.run(sys.executable, EXAMPLES / "embed.py", sys.executable, "app.py")
    assert result.stdout.splitlines() == [
        f"{ID} at app.py:2, proof: static",
        'app.py:2: error: Write `"a" in table`. This code has crashed in this project.',
    ]
    assert ID in repo.read("REVIEW.md")


@pytest.mark.toolchain
def test_the_example_package_beside_our_wheel_in_a_clean_environment(repo, tmp_path):
    tool("conda")  # It downloads dependencies, which `make test` alone must not.
    bin_folder = tmp_path / "venv" / "bin"

    def uv(*arguments):
        result = repo.run(Path(sys.executable).with_name("uv"), "-q", *arguments, timeout=900)
        assert result.returncode == 0, result.stderr

    def immunize(*arguments):
        return repo.run(bin_folder / "immunize", *arguments)

    example = shutil.copytree(EXAMPLES / "immunize-example", tmp_path / "example")
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    target = ("--python", bin_folder / "python")
    for source in (ROOT, example):
        uv(
            "build",
            "--python",
            sys.executable,
            "--out-dir",
            tmp_path / source.name / "dist",
            source,
        )
    uv("pip", "install", *target, *tmp_path.glob(f"{ROOT.name}/dist/*.whl"))
    assert "decimal-times-float" not in immunize("patterns").stdout

    uv("pip", "install", *target, *example.glob("dist/*.whl"))
    contracts = repo.run(bin_folder / "pytest", "-p", "no:cacheprovider", example / "tests")
    assert contracts.returncode == 0, contracts.stdout
    repo.write(".immunize/config.toml", '[store]\nbackend = "lines"\n')
    repo.write("prices.py", PRICES)
    line = json.loads(immunize("run", "--json", sys.executable, "prices.py").stdout)
    assert (line["pattern_origin"], line["proof"]) == ("community", "executed")
    assert repo.read("docs/pitfalls/decimal-times-float.md").startswith("# A Decimal")
    assert "decimal-times-float" in repo.read(".immunize/local/history.v1.jsonl")

    uv("pip", "uninstall", *target, "immunize-example")
    assert "decimal-times-float" not in immunize("patterns").stdout
    listed = immunize("plugins")
    assert "example" not in listed.stdout + listed.stderr
    assert "prices.py:3: error" in immunize("check").stdout
