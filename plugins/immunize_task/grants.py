"""One-time secrets by which a hook vouches for something. Only their hashes are stored."""

from __future__ import annotations

import hashlib
import secrets
import time
from typing import TYPE_CHECKING

import attrs

from immunize_core import ImmunizeError
from immunize_task import documents, paths

if TYPE_CHECKING:
    from immunize_core import Project

APPROVAL_SECONDS = 600
_FOLDER = f"{paths.LOCAL}/grants"


@attrs.frozen(kw_only=True)
class Grant:
    version: int = documents.VERSION
    digest: str
    """Of exactly what is vouched for."""
    holder: str
    expires: float


def issue(project: Project, digest: str, holder: str, seconds: float = APPROVAL_SECONDS) -> str:
    secret = secrets.token_hex(12)
    grant = Grant(digest=digest, holder=holder, expires=time.time() + seconds)
    with project.lock():
        for old in (project.root / _FOLDER).glob("*.json"):
            if old.stat().st_mtime < time.time() - 86400:
                old.unlink()
        project.write(_name(secret), documents.dump(grant))
    return secret


def redeem(project: Project, secret: str) -> Grant | None:
    """Use a secret up. None if it is unknown, used or expired."""
    with project.lock():
        try:
            data = documents.read_json(project.root, _name(secret))
            grant = documents.build(Grant, data, "grant")
        except ImmunizeError:
            return None
        project.delete(_name(secret))
    return grant if time.time() < grant.expires else None


def _name(secret: str) -> str:
    return f"{_FOLDER}/{hashlib.sha256(secret.encode('utf-8', 'replace')).hexdigest()}.json"
