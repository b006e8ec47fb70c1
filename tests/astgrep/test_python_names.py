"""What a Python expression stands for, in one file and across a project."""

import pytest

from tests.astgrep.rig import lines, write

NAMED = [
    ("import a.b as c\nprobe(c.d)", "a.b.d"),
    ("import a.b\nprobe(a.c)", "a.c"),
    ("from ..a import b as c\nprobe(c)", "..a.b"),
    ("from a import *\nprobe(b)", "a.b"),
    ("probe(open)", "builtins.open"),
    ("import a\nwith a.b() as c:\n    probe(c.d()[0])", "a.b().d()[]"),
    ("import a\nx, y = 1, a.b\nprobe(y)", "a.b"),
    ("import a\nx = 1\nx = a.b\nprobe(x)\nx = 2", "a.b"),
    ("import a\nif c:\n    x = 1\nelse:\n    x = a.b\n    probe(x)", "a.b"),
    ("import a\nx = None\ndef f():\n    global x\n    x = a.b()\ndef g():\n    probe(x)", "a.b()"),
    ("import a\ndef f(x: 'Optional[a.B]'):\n    probe(x)", "a.B()"),
    ("import a\ndef f(x: Annotated[a.B | None, c]):\n    probe(x)", "a.B()"),
    ("import a\ndef f():\n    return a.b()\nprobe(f())", "a.b()"),
    ("import a\nclass C:\n    a = 1\n    def f(self):\n        probe(a)", "a"),
    ("import a\nclass C:\n    x: a.B\n    def f(self):\n        probe(self.x)", "a.B()"),
    ("import a\nx = [a for a in b]\nprobe(a)", "a"),
    ("import a\nprobe(a.b() / 'c')", "a.b().__truediv__()"),
]
UNKNOWN = [
    "import a\ndef f(a):\n    probe(a)",
    "import a\ndef f():\n    probe(a)\n    a = g",
    "import a\n[probe(a) for a in b]",
    "import a\nfor a, b in c:\n    probe(a)",
    "import a\nlambda *a: probe(a)",
    "import a\nif b:\n    a = c\nprobe(a)",
    "import a\nwhile b:\n    probe(a)\n    a = c",
    "import a\ntry:\n    pass\nexcept E as a:\n    probe(a)",
    "import a\nmatch b:\n    case [a]:\n        probe(a)",
    "def f(x: Any):\n    probe(x)",
]
COROUTINE = {"kind": "call", "coroutine": True}


def probing(name):
    return {"pattern": "probe($X)", "where": {"X": {"resolves": name}}}


@pytest.mark.parametrize(("text", "name"), NAMED)
def test_an_expression_has_its_qualified_name(tmp_path, text, name):
    assert lines(tmp_path, text, probing(name))


@pytest.mark.parametrize("text", UNKNOWN)
def test_a_shadowed_or_uncertain_name_is_unknown(tmp_path, text):
    assert not lines(tmp_path, text, probing("*"))


@pytest.mark.parametrize(
    "text",
    [
        "from shop.db import load\nload()",
        "from .db import load as get\nget()",
        "from . import db\ndb.load()",
        "import shop.db\nshop.db.load()",
        "from shop import (\n    Store,  # a re-export\n); Store().save()",
        "from .db import store\nstore.save()",
        "from .db import make\nmake().save()",
        "from .db import *\nload()",
        "from .db import Store\nclass Mine(Store):\n    def f(self): self.save()",
        "from .db import Store\ndef f(store: Store): store.close()",
    ],
)
def test_an_async_function_is_followed_into_other_files(tmp_path, text):
    db = """
        from .base import Base
        async def load(): ...
        class Store(Base):
            async def save(self): ...
        def make() -> Store: ...
        store = Store()
    """
    files = {"__init__": "from .db import Store", "db": db}
    files["base"] = "class Base:\n    async def close(self): ..."
    write(tmp_path, {f"src/shop/{name}.py": code for name, code in files.items()})

    assert lines(tmp_path, text, COROUTINE, path="src/shop/app.py") == [text.count("\n") + 1]


@pytest.mark.parametrize(
    "text",
    [
        "from plain import load\nimport remote\nload()",
        "from remote import wrapped\nwrapped()",
        "from remote import either\neither()",
        "from remote import Base\nfrom lib import Other\nclass A(Other, Base): ...\nA().load()",
        "from loop import load\nimport remote\nload()",
    ],
)
def test_a_namesake_is_not_taken_for_an_async_function(tmp_path, text):
    remote = """
        async def load(): ...
        async def wrapped(): ...
        wrapped = run_sync(wrapped)
        if ASYNC:
            async def either(): ...
        else:
            def either(): ...
        class Base:
            async def load(self): ...
    """
    files = {"plain.py": "def load(): ...", "loop.py": "from loop import load"}
    write(tmp_path, files | {"remote.py": remote})

    assert lines(tmp_path, text, COROUTINE) == []


def test_bases_are_followed_through_the_project(tmp_path):
    write(tmp_path, {"base.py": "from lib import Model\nclass Base(Model): ..."})
    text = "from base import Base\nclass A(Base): ...\nclass B(A): ...\nclass C(C): ..."

    assert lines(tmp_path, text, {"kind": "class_definition", "extends": "lib.Model"}) == [2, 3]
