import pytest

from immunize_task.preferences import Preference, read_preferences

HEADING = "## Immune-Brain Preferences\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / "home/.claude").mkdir(parents=True)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


def test_the_message_beats_the_repository_which_beats_the_user(tmp_path, home):
    def carrier(given=None):
        return read_preferences(tmp_path, {"carrier": given})["carrier"]

    assert carrier() == Preference(None, "unset")
    assert read_preferences(tmp_path, {})["subagents"] == Preference("allowed", "default")
    (home / ".claude/CLAUDE.md").write_text(HEADING + "Initiative carrier default: github")
    assert carrier() == Preference("github", "~/.claude/CLAUDE.md")
    (tmp_path / "CLAUDE.md").write_text(HEADING + "- Initiative carrier default: local")
    assert carrier() == Preference("local", "CLAUDE.md")
    (tmp_path / "AGENTS.md").write_text(HEADING + "- Initiative carrier default: jira")
    assert carrier() == Preference(None, "AGENTS.md", "'jira' is not local or github")
    assert carrier("github") == Preference("github", "message")


def test_only_live_lines_of_the_section_count_however_they_are_saved(tmp_path):
    text = (
        "Advisory subagents: allowed\n##  immunize preferences\n"
        "* **Advisory  Subagents:** `Solo`.\n<!-- Reply language: Latin -->\n"
        "```\nReply language: Greek\n```\n### More\nReply language: 日本語\n"
        "## Other\nInitiative carrier default: local\n"
    )
    (tmp_path / "AGENTS.md").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    found = {name: p.value for name, p in read_preferences(tmp_path, {}).items()}
    assert found == {"carrier": None, "language": "日本語", "subagents": "solo"}
