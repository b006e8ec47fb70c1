import shutil

import pytest

from tests.task.bench import Bench


@pytest.fixture(scope="session")
def template(tmp_path_factory, _isolated_session):
    return Bench.create(tmp_path_factory.mktemp("task") / "project").prepare()


@pytest.fixture
def bench(template, tmp_path):
    return Bench(shutil.copytree(template.path, tmp_path / "pro ject é"))
