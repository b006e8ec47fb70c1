"""The main job through the installed command: a real failure becomes a guard."""

import json
import shutil

from tests.core.sample import tracked
from tests.support import Repo

ID = "async-fn-called-without-await"
ORDERS = """
    async def load_order(number):
        return {"total": 5}


    async def total(number):
        order = load_order(number)
        return order["total"]
"""
TEST = """
    import asyncio

    from shop.orders import total


    def test_total():
        assert asyncio.run(total(1)) == 5
"""
AGAIN = """
    from shop import orders


    async def receipt():
        return orders.load_order(2).get("total")
"""


def test_from_a_failure_to_a_guard_in_every_copy(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    repo.write(".gitignore", "__pycache__/\n")
    for name, text in {"shop/orders.py": ORDERS, "tests/test_orders.py": TEST}.items():
        repo.write(name, text)
    repo.write("shop/__init__.py", "")
    repo.write("tests/__init__.py", "")

    first = repo.immunize("run", "--json", "pytest")
    outcome = json.loads(first.stdout.splitlines()[-1])
    assert (first.returncode, outcome["pattern_id"], outcome["proof"]) == (1, ID, "executed")
    assert all((repo / path).is_file() for path in outcome["artifacts"].values())
    assert "shop/orders.py:6: error" in repo.immunize("check").stdout

    written = tracked(repo)
    assert repo.immunize("run", "pytest").returncode == 1
    assert tracked(repo) == written

    repo.write("shop/orders.py", ORDERS.replace("= load_order", "= await load_order"))
    assert "2 passed" in repo.run("pytest").stdout
    assert repo.immunize("check").returncode == 0

    repo.write("shop/receipts.py", AGAIN)
    for result in (repo.run("pytest"), repo.immunize("check")):
        assert result.returncode == 1
        assert "shop/receipts.py:5: error" in result.stdout and "await" in result.stdout

    repo.commit()
    repo.clone(tmp_path / "clone")
    moved = Repo(shutil.move(tmp_path / "clone", tmp_path / "moved ünïcode"))
    assert ID in moved.immunize("list", cwd="shop").stdout
    assert "FAIL" in moved.immunize("verify", cwd="shop").stdout
    (moved / "shop/receipts.py").unlink()
    assert moved.immunize("verify", "1", cwd="shop").returncode == 0
    assert moved.immunize("remove", ID, "--yes", cwd="shop").returncode == 0
    assert moved.immunize("list").stdout == "No immunities.\n"
    assert repo.changes() == []


def test_the_demo_runs_and_leaves_nothing(repo):
    result = repo.immunize("demo")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "billing.py:5: error" in result.stdout
    assert repo.changes() == []
