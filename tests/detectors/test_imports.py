import os
import subprocess
import sys

import pytest

from immunize_core import Guard, GuardError, ProjectFacts, Source
from immunize_pyimports import PythonImportsDetector
from tests.support import Repo

SITE = "lib/python3.13/site-packages"


def guard(**spec):
    return Guard(
        pattern_id="x", detector="python-imports", level="warning", languages=("python",), spec=spec
    )


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    for name in ("PYTHONPATH", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "project").mkdir()
    return Repo(tmp_path / "project")


def scan(project, text, path="app.py", **spec):
    facts = ProjectFacts(project.path)
    return list(PythonImportsDetector().scan(Source(path, text), [guard(**spec)], facts))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("import os, ghost.sub as g", 1),
        ("import os; import ghost", 1),
        ("from ghost \\\n  import a", 1),
        ("import os, \\\n  ghost", 1),
        ('"""import a\n"""\nfrom ghost import (\n  a,\n)', 3),
        ("def broken(:\n  x = 'open\n\nimport ghost", 4),
        ("if __name__ == '__main__':\n\timport ghost", 2),
        ("try:\n  import a\nexcept ImportError:\n  pass\nimport ghost", 5),
        ("try:\n  import ghost\nfinally:\n  pass\ntry:\n  a\nexcept ImportError:\n  pass", 2),
        ("if TYPE_CHECKING:\n  import a\nif verbose:\n  import ghost", 4),
    ],
)
def test_reports_the_line_of_an_unknown_import(project, text, line):
    (found,) = scan(project, text)
    assert (found.line, found.silenced) == (line, False)
    assert found.message.startswith("`ghost` is not")


@pytest.mark.parametrize(
    "text",
    [
        "from . import ghost\nfrom .ghost import a",
        "from os \\\n  import ghost",
        "import tomllib, imp, winreg, __main__",
        "try: import ghost\nexcept ImportError: pass",
        "try:\n  import ghost\nexcept A:\n  a\nexcept (\n  B,\n  ImportError,\n):\n  b",
        "try:\n  import json\nexcept ImportError:\n  import ghost",
        "try:\n  import a\nexcept ImportError:\n  pass\nelse:\n  import ghost",
        "if (\n  a\n  and sys.platform == 'linux'\n):\n  def f():\n    import ghost",
        "if os.name == 'nt':\n  pass\nelif a:\n  pass\nelse:\n  import ghost",
        "if TYPE_CHECKING:\n  import ghost\ndef plot():\n  import ghost",
        "@requires_ghost\nclass A:\n  def test_a(self):\n    import ghost",
        "if HAS_GHOST:\n  import ghost",
        "pytest.importorskip('ghost')\nimport ghost",
        "with pytest.raises(ImportError):\n  import ghost",
        "x = f'''\nimport ghost\n'''  # note: import ghost",
    ],
)
def test_leaves_alone_what_is_standard_relative_optional_or_text(project, text):
    assert scan(project, text) == []


@pytest.mark.parametrize(
    "path",
    [
        "tests/unit/ghost.py",
        "tests/ghost.pyi",
        "src/ghost/__init__.py",
        "ghost/inner/module.py",
        "ghost.cpython-313-x86_64-linux-gnu.so",
        "packages/core/src/ghost/__init__.py",
    ],
)
def test_a_local_module_is_found(project, path):
    project.write(path, "")
    assert scan(project, "import ghost", "tests/unit/test_a.py") == []


def test_a_module_deep_in_a_package_is_not_importable_by_its_last_name(project):
    for path in ("shop/__init__.py", "shop/db/__init__.py", "shop/db/ghost.py"):
        project.write(path, "")
    assert len(scan(project, "import ghost")) == 1


@pytest.mark.parametrize(
    ("distribution", "module"),
    [
        ("Pillow", "PIL"),
        ("scikit_learn>=1", "sklearn"),
        ("azure-storage-blob", "azure"),
        ("django-crispy-forms", "crispy_forms"),
        ("python-ldap", "ldap"),
        ("discord.py", "discord"),
        ("psycopg[binary]", "psycopg"),
        ("fastapi", "starlette"),
    ],
)
def test_a_declared_distribution_provides_its_module(project, distribution, module):
    project.write("api/requirements.txt", distribution)
    assert scan(project, f"import {module}", "api/app.py") == []
    assert len(scan(project, f"import {module}", "worker/app.py")) == 1


@pytest.mark.parametrize(
    ("path", "text", "module"),
    [
        ("requirements.txt", "celery[redis]>=5", "redis"),
        ("pyproject.toml", '[project]\ndependencies = ["FastAPI[standard]"]', "uvicorn"),
        ("Pipfile", '[packages]\nhttpx = {version = "*", extras = ["http2"]}', "hyperframe"),
    ],
)
def test_an_extra_provides_what_it_brings_and_no_more(project, path, text, module):
    project.write(path, text)
    assert [f.code for f in scan(project, f"import {module}, ghost")] == ["import ghost"]


def fall_back(project, *modules):
    project.write("shop/__init__.py", "")
    for module in modules:
        project.write(
            f"shop/no_{module}.py", f"try:\n  import {module}\nexcept ImportError:\n  pass"
        )


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("shop/a.py", "def plot():\n  import matplotlib.pyplot"),
        ("shop/a.py", "class GhostCache:\n  def open(self):\n    import pyghost"),
        ("shop/backends/ghost/base.py", "import ghostdb"),
        ("shop/sphinx.py", "import docutils"),
    ],
)
def test_only_a_package_with_optional_parts_may_defer_or_adapt_a_library(project, path, text):
    fall_back(project, "one")
    assert len(scan(project, text, path)) == 1
    fall_back(project, "two", "three")
    assert scan(project, text, path) == []


def test_a_package_with_optional_parts_still_may_not_invent_a_module(project):
    fall_back(project, "one", "two", "three")
    assert len(scan(project, "import yaml\ndef save():\n  import ghost", "shop/a.py")) == 2


def test_a_module_that_its_package_allows_for_is_optional_only_there(project):
    fall_back(project, "ghost")
    assert scan(project, "from ghost import a", "shop/a.py") == []
    assert len(scan(project, "from ghost import a", "script.py")) == 1


def test_what_is_only_installed_is_silenced(project, tmp_path):
    project.write(".venv/pyvenv.cfg", "")
    project.write(f".venv/{SITE}/plain.py", "")
    project.write(f".venv/{SITE}/linked.pth", f"import os\n{tmp_path / 'other'}\n")
    project.write("../other/linked/__init__.py", "")
    project.write(f".venv/{SITE}/__editable___a_finder.py", "MAPPING: dict = {'mapped': '/a'}")
    found = scan(project, "import plain, linked, mapped, ghost")
    assert [finding.silenced for finding in found] == [True, True, True, False]


def test_a_real_active_environment_is_read(project, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "own"], check=True)
    (next((tmp_path / "own").rglob("site-packages")) / "ghost.py").touch()
    assert not scan(project, "import ghost")[0].silenced
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "own"))
    assert scan(project, "import ghost")[0].silenced


def test_a_known_import_lists_only_the_folders_above_its_file(project, monkeypatch):
    for path in ("shop/a.py", "other/deep/b.py"):
        project.write(path, "")
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    assert scan(project, "import os, shop", "shop/a.py") == []
    assert set(listed) == {str(project.path), str(project / "shop")}


def test_the_finding_survives_reformatting_and_names_the_distribution(project):
    (found,) = scan(project, "class A:\n  def load(self):\n    from  ghost  import load as read")
    assert (found.code, found.scope) == ("import ghost", "load")
    assert "`pyyaml`" in scan(project, "import yaml")[0].message


def test_a_broken_file_is_not_understood():
    assert PythonImportsDetector().understands(Source("a.py", "import ghost\nx = '\\d'"))
    assert not PythonImportsDetector().understands(Source("a.py", "def broken(:"))


def test_allow_excuses_a_module_and_is_validated(project):
    assert scan(project, "import bpy.ops", allow=["bpy"]) == []
    with pytest.raises(GuardError, match=r"guard\.allow"):
        PythonImportsDetector().validate(guard(allow="bpy"))
