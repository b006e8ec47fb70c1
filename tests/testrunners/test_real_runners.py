"""Each emitted test goes green, red and green under its real runner, and skips without us."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from immunize_core import Project
from tests.support import IMMUNIZE, TOOLS, Repo, tool

pytestmark = pytest.mark.toolchain

SKIPPED = "immunize is not on PATH"


def start(tmp_path, files, pattern):
    repo = Repo.create(tmp_path / "repo")
    for name, text in {".gitignore": "node_modules\ntarget\n", **files}.items():
        repo.write(name, text)
    with Project.open(repo.path, trusted=False) as project:
        project.add(pattern)
    return repo


def run(repo, *argv, cwd=".", installed=True):
    folders = [tool("conda/bin"), Path(shutil.which("cargo") or "/usr/bin/cargo").parent]
    folders = [*([Path(IMMUNIZE).parent] if installed else []), *folders, os.defpath]
    env = {"PATH": os.pathsep.join(map(str, folders)), "GOCACHE": str(TOOLS / "go-cache")}
    result = repo.run(*argv, cwd=cwd, env={**env, "NO_COLOR": "1", "CGO_ENABLED": "0"})
    return result.returncode, result.stdout + result.stderr


def cycle(repo, argv, path, bad, fix, cwd="."):
    good = repo.read(path)
    status, output = run(repo, *argv, cwd=cwd)
    assert status == 0 and SKIPPED not in output, output
    repo.write(path, bad)
    status, output = run(repo, *argv, cwd=cwd)
    assert status != 0 and f"{Path(path).name}:" in output and fix in output, output
    status, output = run(repo, *argv, cwd=cwd, installed=False)
    assert status == 0 and SKIPPED in output, output
    repo.write(path, good)
    assert run(repo, *argv, cwd=cwd)[0] == 0


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ("jest --verbose", "commonjs"),
        ("vitest run --reporter=verbose", "module"),
        ("node --test", "commonjs"),
        ("node --test", "module"),
    ],
)
def test_javascript(script, kind, tmp_path):
    manifest = json.dumps({"type": kind, "scripts": {"test": script}})
    files = {"web/package.json": manifest, "web/src/app.mjs": "export {};\n"}
    repo = start(tmp_path, files, "esm-dirname-undefined")
    (repo / "web/node_modules").symlink_to(tool("js/node_modules"))
    program, *options = script.split()
    argv = [tool("conda/bin/node"), *options]
    argv[1:1] = [] if program == "node" else [tool(f"js/node_modules/.bin/{program}")]

    cycle(repo, argv, "web/src/app.mjs", "console.log(__dirname);\n", "import.meta", cwd="web")


def test_go_notices_changes_through_its_cache(tmp_path):
    files = {"api/go.mod": "module shop\n\ngo 1.18\n", "api/cart/cart.go": "package cart\n"}
    repo = start(tmp_path, files, "go-nil-map-write")
    argv = [tool("conda/bin/go"), "test", "-v", "./..."]
    bad = "package cart\n\nfunc Add() {\n\tvar items map[int]int\n\titems[1] = 1\n}\n"
    for path in (repo / "api").rglob("*"):  # Go does not cache over files that are seconds old.
        os.utime(path, (time.time() - 60,) * 2)
    run(repo, *argv, cwd="api")
    assert "(cached)" in run(repo, *argv, cwd="api")[1]

    cycle(repo, argv, "api/cart/cart.go", bad, "`make`", cwd="api")
    assert run(repo, argv[0], "vet", "./...", cwd="api") == (0, "")


def test_cargo_in_a_workspace(tmp_path):
    cargo = shutil.which("cargo") or pytest.skip("needs cargo on PATH")
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\n',
        "crates/shop/Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\n',
        "crates/shop/src/lib.rs": "",
    }
    repo = start(tmp_path, files, "rust-refcell-double-borrow")
    bad = "pub fn f(c: &::std::cell::RefCell<u8>) {\n    *c.borrow_mut() = *c.borrow();\n}\n"

    cycle(repo, [cargo, "test", "--offline"], "crates/shop/src/lib.rs", bad, "end that borrow")
