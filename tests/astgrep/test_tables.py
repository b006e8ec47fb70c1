"""Tables of names, and the fixes that rules offer."""

import pytest

from tests.astgrep.rig import fixed, scan, write

NAMES = {
    "message": "$NAME is gone. Use $USE.",
    "names": {
        "lib.float": {"fix": "${builtins.float}"},
        "lib.NaN": {"fix": "${lib.nan}"},
        "lib.Map": {"fix": "${lib.abc.Map}"},
        "lib.Set": {"fix": "${lib.abc.Set}"},
        "old": "something else",
        "old.util.flag": "a comparison",
    },
}
WRAP = {"match": {"pattern": "run($SQL)"}, "fix": {"SQL": "${db.text}($SQL)"}}


def test_the_message_names_the_replacement_for_the_name_used(tmp_path):
    text = """
        import lib as l, old.core
        from old.util import flag
        l.float, l.float64, other.float, l.NaN.real, old.core.x
    """

    assert [(found.line, found.message) for found in scan(tmp_path, text, NAMES)] == [
        (1, "old is gone. Use something else."),
        (2, "old.util.flag is gone. Use a comparison."),
        (3, "lib.float is gone. Use float."),
        (3, "lib.NaN is gone. Use lib.nan."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "try:\n    import old\nexcept ImportError:\n    old = None",
        "try:\n    import new\nexcept ImportError:\n    import old",
        "if sys.version_info >= (3, 12):\n    import new\nelse:\n    import old",
        "if TYPE_CHECKING:\n    import old",
        "import lib\nx = lib.NaN if hasattr(lib, 'NaN') else 0",
        "import lib\ndef f():\n    if LIB_VERSION > 2:\n        return 0\n    return lib.NaN",
        "import lib\nwith pytest.raises(AttributeError):\n    lib.NaN",
        "import lib\nlib.float = float\nlib.float(1)",
    ],
)
def test_code_that_allows_for_the_removal_is_left_alone(tmp_path, text):
    assert scan(tmp_path, text, NAMES) == []


def test_an_unrelated_handler_excuses_nothing(tmp_path):
    assert scan(tmp_path, "import lib\ntry:\n    lib.NaN\nexcept Exception:\n    pass", NAMES)


def test_the_projects_own_module_is_left_alone(tmp_path):
    write(tmp_path, {"old.py": ""})

    assert scan(tmp_path, "import old", NAMES) == []


def test_a_table_is_looked_up_by_captured_code(tmp_path):
    table = {"items": {"use": "pairs", "fix": {"M": "pairs"}}}
    rule = {"match": {"pattern": "$_.$M()"}, "key": "$M", "table": table}

    assert fixed(tmp_path, "é.items().keys().items()", rule) == "é.pairs().keys().pairs()"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import lib as l\nl.float(l.NaN)", "import lib as l\nfloat(l.nan)"),
        ("import lib\nlib.Map, lib.Set", "import lib\nimport lib.abc\nlib.abc.Map, lib.abc.Set"),
        ("from lib import NaN", "from lib import nan as NaN"),
        (
            "if a:\n    from lib import Map, keep, Set as S",
            "if a:\n    from lib.abc import Map, Set as S\n    from lib import keep",
        ),
        ("import lib\ndef f(float): lib.float", None),
        ("from lib import (\n    Map,  # why\n)", None),
    ],
)
def test_a_name_is_replaced_where_that_is_safe(tmp_path, before, after):
    assert fixed(tmp_path, before, NAMES) == (after or before)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("run(a); run(b)", "from db import text\nrun(text(a)); run(text(b))"),
        ('#!/bin/sh\n"Dóc"\nrun(a)', '#!/bin/sh\n"Dóc"\nfrom db import text\nrun(text(a))'),
        ("import db as d\nrun(a)", "import db as d\nrun(d.text(a))"),
        ("from db import text as t\nrun(a)", "from db import text as t\nrun(t(a))"),
        ("def f(text): run(text)", "import db\ndef f(text): run(db.text(text))"),
        ("def f(text, db): run(text)", None),
        (
            "from __future__ import annotations\nrun(a)\nimport os",
            "from __future__ import annotations\nfrom db import text\nrun(text(a))\nimport os",
        ),
    ],
)
def test_a_fix_brings_its_import(tmp_path, before, after):
    assert fixed(tmp_path, before, WRAP) == (after or before)


def test_fix_if_withholds_the_fix_and_keeps_the_finding(tmp_path):
    rule = WRAP | {"fix_if": {"where": {"SQL": {"kind": "string"}}}}

    assert [bool(found.edits) for found in scan(tmp_path, "run(a); run('b')", rule)] == [
        False,
        True,
    ]
