from immunize_example.handbook import Handbook
from immunize_example.lines import LinesStore

from immunize_core.testing import EmitterContract, PatternPackContract, StoreContract


class TestHandbook(EmitterContract):
    plugin = Handbook


class TestLinesStore(StoreContract):
    plugin = LinesStore


class TestPack(PatternPackContract):
    package = "immunize_example.patterns"
