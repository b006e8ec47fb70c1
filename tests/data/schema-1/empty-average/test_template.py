import runpy
from pathlib import Path


def test_an_empty_list():
    sample = runpy.run_path(str(Path(__file__).parent / "fixtures" / "repro.py"))
    assert sample["average"]([]) == 0
