"""The immunize SDK. The names in `__all__` are public; each is imported when first used."""

from __future__ import annotations

__version__ = "1.0.0"

TYPE_CHECKING = False  # Spares a hook the import of typing.
if TYPE_CHECKING:
    from immunize_core._errors import GuardError, ImmunizeError, StoreError
    from immunize_core._events import Event, HostSettings, Reply, Wake
    from immunize_core._facts import ProjectFacts
    from immunize_core._failure import Diagnostic, Failure, Frame
    from immunize_core._findings import Edit, Finding, Source
    from immunize_core._host_protocols import Host, Listener
    from immunize_core._library import load_pattern
    from immunize_core._outcome import Outcome
    from immunize_core._pattern import Guard, Match, Pattern, Proof
    from immunize_core._project import Project
    from immunize_core._proof import ProofContext
    from immunize_core._protocols import (
        Detector,
        Emitter,
        Matcher,
        Store,
        Verifier,
    )
    from immunize_core._redact import redact
    from immunize_core._runner import run_command
    from immunize_core._schema import parse_as
    from immunize_core._text import decode_text, printable
    from immunize_core._values import Emitted, Immunity, Record

_MODULES = {
    "_errors": "GuardError ImmunizeError StoreError",
    "_events": "Event HostSettings Reply Wake",
    "_facts": "ProjectFacts",
    "_failure": "Diagnostic Failure Frame",
    "_findings": "Edit Finding Source",
    "_host_protocols": "Host Listener",
    "_library": "load_pattern",
    "_outcome": "Outcome",
    "_pattern": "Guard Match Pattern Proof",
    "_project": "Project",
    "_proof": "ProofContext",
    "_protocols": "Detector Emitter Matcher Store Verifier",
    "_redact": "redact",
    "_runner": "run_command",
    "_schema": "parse_as",
    "_text": "decode_text printable",
    "_values": "Emitted Immunity Record",
}

__all__ = [
    "Detector",
    "Diagnostic",
    "Edit",
    "Emitted",
    "Emitter",
    "Event",
    "Failure",
    "Finding",
    "Frame",
    "Guard",
    "GuardError",
    "Host",
    "HostSettings",
    "Immunity",
    "ImmunizeError",
    "Listener",
    "Match",
    "Matcher",
    "Outcome",
    "Pattern",
    "Project",
    "ProjectFacts",
    "Proof",
    "ProofContext",
    "Record",
    "Reply",
    "Source",
    "Store",
    "StoreError",
    "Verifier",
    "Wake",
    "decode_text",
    "load_pattern",
    "parse_as",
    "printable",
    "redact",
    "run_command",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names.split():
                value = getattr(__import__(f"{__name__}.{module}", fromlist=[name]), name)
                globals()[name] = value
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*__all__, *globals()})
