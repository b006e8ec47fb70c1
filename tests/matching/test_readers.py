"""What the readers make of real output."""

import random

import pytest

from immunize_core import Failure, Frame
from tests.support import DATA, read_jsonl

SAMPLES = {
    s["id"]: s for name in ("failures", "runners") for s in read_jsonl(DATA / f"{name}.jsonl")
}
NONE = "'NoneType' object has no attribute 'email'"
CITY = "Cannot read properties of undefined (reading 'city')"
TRACEBACK = f"""Traceback (most recent call last):
  File "main.py", line 2, in <module>
    users.email(1)
  File "users.py", line 6, in email
    return user.email
AttributeError: {NONE}
"""


def output(name):
    return SAMPLES[name]["stdout"] + SAMPLES[name]["stderr"]


def read(text):
    return Failure(stdout=text).diagnostics


def summary(text):
    return [(d.kind, d.message, d.site) for d in read(text)]


@pytest.mark.parametrize(
    ("name", "kind", "message", "file", "line", "code"),
    [
        *[
            (f"py-{name}", "AttributeError", NONE, "users.py", 6, "return user.email")
            for name in [
                "rich",
                "ipython",
                "loguru",
                "logged-lines",
                "buildkit",
                "heroku",
                "django",
                "doctest",
                "task",
                "unittest",
                "pytest-xdist",
                "pytest-child",
                "pytest-group",
            ]
        ],
        ("py-pytest-line", "AttributeError", NONE, "users.py", 6, ""),
        ("py-pytest-tail", "AttributeError", NONE, "users.py", 6, ""),
        (
            "py-0113",
            "TypeError",
            "'NoneType' object is not subscriptable",
            "test_accounts.py",
            5,
            "return row[0] / 100",
        ),
        (
            "py-0174",
            "RuntimeWarning",
            "coroutine 'insert' was never awaited",
            "seed.py",
            10,
            "insert(name)",
        ),
        ("py-0128", "TypeError", "Cannot compare tz-naive", "recent.py", 4, "print(events["),
        (
            "py-typer-wrap",
            "ImportError",
            "(most likely due to a circular import)",
            "customers.py",
            1,
            "from orders",
        ),
        ("py-0002", "union-attr", 'has no attribute "group"', "parse.py", 4, ""),
        *[
            (f"js-{name}", "TypeError", CITY, "lib.js", 1, "")
            for name in [
                "mocha",
                "mocha-tap",
                "mocha-json",
                "nodetest-spec",
                "nodetest-tap",
                "nodetest-dot",
                "cause",
                "aggregate",
                "pino",
            ]
        ],
        ("js-concurrently", "TypeError", CITY, "lib.js", 1, "exports.city"),
        ("js-jest-not-throw", "TypeError", CITY, "lib.js", 1, "exports.city"),
        ("js-0116", "TypeError", "(reading 'map')", "src/TagList.test.jsx", 2, "const TagList"),
        (
            "js-0016",
            "SyntaxError",
            "Unexpected reserved word",
            "src/queue.mjs",
            4,
            "await job.run();",
        ),
        ("js-0064", "Error", "Cannot find module", "src/main.js", 0, ""),
        (
            "js-0104",
            "UnhandledRejection",
            "Unhandled promise",
            "src/checkout.js",
            1,
            "async function",
        ),
        ("js-0051", "TS18046", "'error' is of type", "src/api/client.ts", 5, "if (error.response"),
        ("js-0029", "react-hooks/exhaustive-deps", "missing dependencies", "src/Table.jsx", 3, ""),
        ("js-0142", "react-hooks/set-state-in-render", "setState", "src/Total.jsx", 4, "setSum("),
        ("js-0195", "BuildError", '"await" can only', "src/Feed.jsx", 4, "useEffect("),
        ("js-webpack", "BuildError", "keyword 'await'", "a.js", 2, "return await g();"),
        ("go-json", "panic", "assignment to entry in nil map", "a_test.go", 5, ""),
        ("go-recovered", "panic", "nil pointer dereference", "main.go", 7, ""),
        ("go-0040", "DATA RACE", "Write at", "metrics_test.go", 14, ""),
        ("rs-json", "E0382", "borrow of moved value", "src/main.rs", 4, "println!("),
        ("rs-full", "panic", "`Option::unwrap()`", "src/main.rs", 3, ""),
        ("sh-bash", "command-not-found", "python: command not found", "run.sh", 1, ""),
    ],
)
def test_an_error_is_read_with_its_site(name, kind, message, file, line, code):
    found = next(d for d in read(output(name)) if d.kind == kind and message in d.message)
    assert found.site.path.endswith(file)
    assert found.site.line == line
    assert found.site.code.startswith(code)


def test_frames_are_innermost_first():
    assert read(TRACEBACK)[0].frames == (
        Frame("users.py", 6, "email", "return user.email"),
        Frame("main.py", 2, "<module>", "users.email(1)"),
    )


@pytest.mark.parametrize("name", ["py-grep-context", "py-0167", "py-0180", "go-0055", "js-0044"])
def test_hits_of_grep_and_diffs_are_no_errors(name):
    assert read(output(name)) == ()


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("py-0033", ["FileNotFoundError"]),
        ("py-handled-log", ["IndexError"]),
        ("py-handled-print", ["ZeroDivisionError"]),
        ("py-two-runs", ["AttributeError", "ModuleNotFoundError"]),
        ("py-thread", ["RuntimeError", "RuntimeError"]),
        ("py-pytest-quoted", ["AssertionError"]),
        ("py-fallback-import", ["FileNotFoundError"]),
        ("py-exit-in-handler", ["KeyError", "RuntimeError"]),
        ("py-pytest-passed-log", ["AssertionError"]),
        ("js-handled", ["Error"]),
        ("js-0031", ["TS2322"]),
        ("js-mocha-title", ["AssertionError"]),
        ("js-jest-expected", ["AssertionError", "AssertionError"]),
        ("rs-nocapture", ["panic"]),
    ],
)
def test_only_what_failed_is_read(name, kinds):
    assert [d.kind for d in read(output(name))] == kinds


@pytest.mark.parametrize(
    "line",
    [
        "zsh: command not found: python",
        "zsh:1: command not found: python",
        "-bash: python: command not found",
        "/bin/sh: 1: python: not found",
        "fish: Unknown command: python",
        "env: python: No such file or directory",
        "make[1]: python: No such file or directory",
        "'python' is not recognized as an internal or external command,",
        "python : The term 'python' is not recognized as the name of a cmdlet, function, script",
        "Command 'python' not found, did you mean:",
    ],
)
def test_each_shell_names_a_missing_command_alike(line):
    assert summary(line) == [("command-not-found", "python: command not found", None)]


def test_an_old_rust_panic_is_read():
    text = "thread 'main' panicked at 'already borrowed: BorrowMutError', src/main.rs:5:15\n"
    assert summary(text) == [("panic", "already borrowed: BorrowMutError", Frame("src/main.rs", 5))]


def test_the_last_line_counts_only_when_the_command_failed():
    assert [d.message for d in Failure(stdout="a\nno rows\n", exit_code=1).diagnostics] == [
        "no rows"
    ]
    assert Failure(stdout="a\nno rows\n", exit_code=0).diagnostics == ()


@pytest.mark.parametrize("marker", ["... [912 characters truncated] ...", "…40 tokens truncated…"])
def test_a_hosts_cut_does_not_join_two_tracebacks(marker):
    text = f'  File "a.py", line 1, in f\n    g({marker}{TRACEBACK[70:]}'
    assert [frame.path for frame in read(text)[0].frames] == ["users.py"]


PREFIXES = [
    "2026-01-02T10:00:00.1234567Z ",
    "test\tRun tests\t2026-01-02T10:00:00.1234567Z ",
    "2026-01-02T10:00:00.123456Z 01E ",
    "[2026-01-02T10:00:00.123Z] ",
    "10:00:00 ",
    "Jan  2 10:00:00 host app[412]: ",
    "#9 0.412 ",
    "api-1  | ",
    "api-1  | [web] ",
    "@shop/web:test: ",
    "packages/ui test: ",
    "[0] ",
    "remote: ",
    "2026-01-02 10:00:00 ",
    "➤ YN0000: ",
]


@pytest.mark.parametrize("prefix", PREFIXES)
@pytest.mark.parametrize("name", ["py-0113", "py-0100", "js-0083", "js-0171", "go-0025", "rs-0041"])
def test_a_prefix_on_each_line_changes_nothing(prefix, name):
    text = output(name)
    assert summary("".join(prefix + line for line in text.splitlines(True))) == summary(text)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("py-0093", "py-0075"),
        ("js-0037", "py-conftest"),
        ("py-0098", "py-0086"),
        ("py-task", "py-0031"),
    ],
)
def test_two_programs_failures_in_one_log_are_read_as_if_apart(first, second):
    assert read(output(first) + output(second)) == read(output(first)) + read(output(second))


def test_interleaved_services_are_read_apart():
    lines = [f"api-1  | {line}db-1   | checkpoint\n" for line in TRACEBACK.splitlines(True)]
    assert summary("".join(lines)) == summary(TRACEBACK)


def test_colour_and_line_ends_anywhere_change_nothing():
    chance = random.Random(1)
    codes = [
        "\x1b[1;31m",
        "\x1b[0m",
        "\x1b[2K",
        "\x1b(B",
        "\x1b]8;;file:///a\x1b\\",
        "\x1b]0;t\x07",
    ]
    for name in chance.sample(sorted(SAMPLES), 120):
        if "\x1b" not in (text := output(name)):
            dressed = "".join(c + chance.choice(codes) * (chance.random() < 0.05) for c in text)
            assert summary(dressed.replace("\n", "\r\n")) == summary(text), name


def test_cut_and_shuffled_output_never_raises():
    chance = random.Random(2)
    texts = [output(name) for name in sorted(SAMPLES)]
    for _ in range(600):
        lines = "".join(chance.sample(texts, 2)).split("\n")
        for _ in range(chance.randrange(12)):
            at, other = chance.randrange(len(lines)), chance.choice(lines)
            cut = chance.randrange(len(lines[at]) + 1)
            lines[at] = chance.choice([other, lines[at][:cut], lines[at][cut:] + other, ""])
        start = chance.randrange(len(lines))
        failure = Failure(stdout="\n".join(lines[start : start + 80]), exit_code=1)
        for found in failure.diagnostics:
            assert "\n" not in found.message
            assert all(frame.line >= 0 for frame in found.frames)
