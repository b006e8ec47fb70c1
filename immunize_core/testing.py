"""Contract suites for plugin authors, to be run by pytest.

Inherit one in a class whose name starts with `Test`, and supply what it asks for:

    class TestMyStore(StoreContract):
        plugin = MyStore
"""

from immunize_core._contracts import (
    DetectorContract,
    EmitterContract,
    HostContract,
    MatcherContract,
    PatternPackContract,
    VerifierContract,
)
from immunize_core._contracts_store import StoreContract

__all__ = [
    "DetectorContract",
    "EmitterContract",
    "HostContract",
    "MatcherContract",
    "PatternPackContract",
    "StoreContract",
    "VerifierContract",
]
