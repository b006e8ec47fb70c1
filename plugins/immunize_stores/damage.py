"""What both stores do with data that they cannot read."""

from __future__ import annotations

import os
import time
from pathlib import Path

from immunize_core import StoreError


def aside_path(folder: Path, name: str) -> Path:
    """A new name in `local/damaged`, under the `.immunize` folder."""
    refuse_link(folder / "local" / "damaged")
    (folder / "local" / "damaged").mkdir(parents=True, exist_ok=True)
    stamp = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    return folder / "local" / "damaged" / f"{name}.{stamp}-{os.urandom(3).hex()}"


def refuse_link(path: Path) -> None:
    if path.is_symlink():
        raise StoreError(f"{path} is a link, which a clone could aim anywhere; delete it")


def from_the_future(path: Path, version: object) -> StoreError:
    return StoreError(
        f"{path} has format {version}, newer than this version reads; upgrade immunize"
    )
