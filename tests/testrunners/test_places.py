"""Which projects get a native test, and where."""

import json

import pytest

from immunize_core import Project
from immunize_core.testing import EmitterContract
from immunize_testrunners.cargo import CargoTest
from immunize_testrunners.go import GoTest
from immunize_testrunners.javascript import Jest, NodeTest, Vitest
from tests.support import Repo

CRATE = '[package]\nname = "shop"\n'
GO_TEST = "internal/immunized/immunize_test.go"


def package(script):
    return json.dumps({"scripts": {"test": script}})


class TestJest(EmitterContract):
    plugin = Jest
    files = {"package.json": package("jest")}  # noqa: RUF012


class TestVitest(EmitterContract):
    plugin = Vitest
    files = {"package.json": package("vitest run")}  # noqa: RUF012


class TestNodeTest(EmitterContract):
    plugin = NodeTest
    files = {"package.json": package("node --test")}  # noqa: RUF012


class TestGo(EmitterContract):
    plugin = GoTest
    files = {"go.mod": "module shop\n"}  # noqa: RUF012


class TestCargo(EmitterContract):
    plugin = CargoTest
    files = {"Cargo.toml": CRATE}  # noqa: RUF012


@pytest.fixture(scope="module")
def immunities(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("source") / "repo")
    with Project.open(repo.path, trusted=False) as project:
        project.add("go-nil-map-write", "rust-unwrap-panic", "esm-dirname-undefined")
        return project.immunities()


def emitted(folder, files, immunities):
    repo = Repo(folder)
    for name, text in files.items():
        repo.write(name, text)
    emitters = (Jest(), Vitest(), NodeTest(), GoTest(), CargoTest())
    with Project.open(folder) as project:
        return [file for each in emitters for file in each.emit(immunities, project.facts)]


@pytest.mark.parametrize(
    ("files", "paths"),
    [
        ({"app.py": ""}, []),
        ({"package.json": package("mocha")}, []),
        ({"package.json": "[oops"}, []),
        ({"package.json": package("jest"), "tool.py": ""}, ["immunize.test.js"]),
        (
            {"package.json": package("jest"), "e2e/a.spec.ts": "", "src/cart/a.spec.ts": ""},
            ["src/cart/immunize.spec.ts"],
        ),
        (
            {"package.json": package("jest"), "a.test.js": "", "lib/immunize.test.js": ""},
            ["lib/immunize.test.js"],
        ),
        (
            {"package.json": "{}", "web/package.json": package("vitest"), "web/src/a.js": ""},
            ["web/src/immunize.test.js"],
        ),
        (
            {"a/go.mod": "", "a/tools/go.mod": "", "b/go.mod": "", "testdata/go.mod": ""},
            [f"a/{GO_TEST}", f"b/{GO_TEST}"],
        ),
        (
            {
                "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nexclude = ["crates/a"]\n',
                **dict.fromkeys(("crates/a/Cargo.toml", "crates/b/Cargo.toml"), CRATE),
            },
            ["crates/b/tests/immunize.rs"],
        ),
        (
            {"Cargo.toml": CRATE + '[workspace]\ndefault-members = ["z"]', "z/Cargo.toml": CRATE},
            ["z/tests/immunize.rs"],
        ),
        ({"Cargo.toml": CRATE + "autotests = false\n"}, []),
    ],
)
def test_the_file_goes_where_the_runner_looks(files, paths, immunities, tmp_path):
    assert [file.path for file in emitted(tmp_path, files, immunities)] == paths


def test_only_a_guard_in_its_language_counts_and_the_bytes_are_fixed(immunities, tmp_path):
    files = {"go.mod": "module shop\n"}
    own = [immunity for immunity in immunities if "go" in immunity.languages]

    assert emitted(tmp_path, files, [each for each in immunities if each not in own]) == []
    assert emitted(tmp_path, files, own) == emitted(tmp_path, files, immunities) != []
