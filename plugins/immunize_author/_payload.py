"""What is sent of a failure: the command, the errors and an excerpt, all redacted."""

from __future__ import annotations

import json
from pathlib import Path

from immunize_core import Failure, ImmunizeError, decode_text, redact

_MAX_BYTES = 20_000_000
_EDGE = 6000


def read_failure(path: Path) -> Failure:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise ImmunizeError(f"{path} is larger than 20 MB; keep the part with the error")
        payload = json.loads(decode_text(data))
    except OSError as error:
        raise ImmunizeError(f"cannot read {path} ({error.strerror}); check its mode") from None
    except (ValueError, RecursionError) as error:
        raise ImmunizeError(f'{path} is not JSON ({error}); write {{"stderr": "..."}}') from None
    fields = {k.strip().lower(): v for k, v in payload.items()} if isinstance(payload, dict) else {}
    texts = {key: fields.get(key) or "" for key in ("command", "stdout", "stderr", "cwd")}
    if not all(isinstance(text, str) for text in texts.values()):
        raise ImmunizeError(f"{path}: command, stdout, stderr and cwd must be strings")
    if not (texts["stdout"] + texts["stderr"]).strip():
        raise ImmunizeError(f'{path} holds no output; give an object with "stdout" or "stderr"')
    code = fields.get("exit_code")
    return Failure(**texts, exit_code=code if isinstance(code, int) else None)


def describe(failure: Failure, root: Path) -> str:
    def clean(text: str) -> str:
        for folder, mark in ((failure.cwd, "."), (str(root), "."), (str(Path.home()), "~")):
            text = text.replace(folder, mark) if folder and len(folder) > 4 else text
        text = redact(text)
        return text if len(text) <= 2 * _EDGE else f"{text[:_EDGE]}\n[...]\n{text[-_EDGE:]}"

    errors = [
        {"language": e.language, "kind": clean(e.kind), "message": clean(e.message)[:500]}
        for e in failure.diagnostics[:5]
    ]
    shown = {"command": clean(failure.command or ""), "exit_code": failure.exit_code}
    return json.dumps({**shown, "errors": errors, "output": clean(failure.text)}, indent=1)
