import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs
import pytest

from immunize_core import ImmunizeError
from immunize_memory import Memory
from immunize_memory._duplicates import similarity
from tests.support import Repo

WEBHOOKS = "Retry webhooks idempotently"


def test_a_lesson_is_one_tracked_file_without_counts_or_dates(repo, memory):
    lesson = memory.add("antibody", "SQL is built by hand", correction="Bind parameters")
    path = f".immunize/memory/{lesson.id}.json"
    assert json.loads(repo.read(path)) == {
        "schema_version": 1,
        "kind": "antibody",
        "pattern": "SQL is built by hand",
        "domains": ["code"],
        "severity": "warning",
        "correction": "Bind parameters",
    }
    assert repo.changes() == ["?? .immunize/.gitignore", f"?? {path}"]


def test_teammates_write_the_same_bytes_and_a_repeat_changes_nothing(
    store, repo, memory, open_project, tmp_path
):
    other = Repo.create(tmp_path / "other")
    lesson = memory.add("strategy", WEBHOOKS)
    Memory(open_project(other.path)).add("strategy", WEBHOOKS)
    path = f".immunize/memory/{lesson.id}.json"
    assert repo.read(path) == other.read(path)
    repo.commit()
    assert memory.add("strategy", "retry the webhook idempotently.") == lesson
    assert repo.changes() == []
    assert memory.describe([lesson])[0]["seen_count"] == 2


def test_a_fresh_clone_has_every_lesson_in_full(repo, memory, open_project, pack, tmp_path):
    memory.import_file(pack(strategies=[{"pattern": WEBHOOKS, "last_seen": "2020-01-01"}]))
    assert memory.recall("webhooks").entries[0]["tier"] == "cold"
    repo.commit()
    clone = Memory(open_project(repo.clone(tmp_path / "klon ü 名").path))
    assert [entry["pattern"] for entry in clone.recall("webhooks").entries] == [WEBHOOKS]


def test_a_personal_lesson_serves_every_project_and_touches_none(
    repo, memory, open_project, tmp_path
):
    lesson = memory.add("strategy", WEBHOOKS, scope="user")
    assert memory.add("strategy", WEBHOOKS, scope="user") == lesson
    data = platformdirs.user_data_path("immunize", appauthor=False)
    assert (data / "memory" / "lessons" / f"{lesson.id}.json").exists()
    other = Repo.create(tmp_path / "other")
    assert Memory(open_project(other.path)).recall("webhook").ids == (lesson.id,)
    memory.remove(memory.update(lesson.id, example="Key on the event id").id)
    assert os.listdir(repo.path) == os.listdir(other.path) == [".git"]


def test_a_proposal_is_usable_but_untracked_until_accepted(repo, memory):
    lesson = memory.add("strategy", WEBHOOKS, scope="local")
    assert memory.recall("webhook").ids == (lesson.id,)
    assert repo.changes() == ["?? .immunize/.gitignore"]
    memory.accept(lesson.id)
    assert f"?? .immunize/memory/{lesson.id}.json" in repo.changes()
    assert memory.lessons(scope="local") == []


def test_rewording_keeps_the_id_and_the_old_words_can_be_added_again(memory):
    first = memory.add("strategy", WEBHOOKS)
    assert memory.update(first.id, pattern="Cite the primary source").id == first.id
    assert memory.add("strategy", WEBHOOKS).id != first.id
    assert [x.pattern for x in memory.lessons()] == ["Cite the primary source", WEBHOOKS]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (WEBHOOKS, "Webhooks should be retried idempotently"),
        ("Never log access tokens", "Do not log access tokens"),
        ("Check user input before saving it", "Validate user input before storing it"),
        ("SQL injection through string concatenation", "String concatenation allows SQL injection"),
        ("Hardcoded credentials in source code", "Credentials are hardcoded in the source"),
    ],
)
def test_duplicates(memory, one, other):
    assert memory.add("strategy", one) == memory.add("strategy", other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (WEBHOOKS, "Do not retry webhooks idempotently"),
        ("Always squash commits on merge", "Never squash commits on merge"),
        ("Mock the database in tests", "Don’t mock the database in tests"),
        ("Mock the database in tests", "Avoid mocking the database in tests"),
        ("Deploy with a schema migration", "Deploy without a schema migration"),
        ("Il faut valider les entrées", "Il ne faut pas valider les entrées"),
        ("Prefer tabs over spaces", "Prefer spaces over tabs"),
        ("Use pnpm, not yarn", "Use yarn, not pnpm"),
        ("Never cache prices, always cache stock", "Always cache prices, never cache stock"),
        ("Run migrations before deploying workers", "Run migrations after deploying workers"),
        ("Sharing a session across threads is safe", "Sharing a session across threads is unsafe"),
        ("Set the request timeout to 5 seconds", "Set the request timeout to 50 seconds"),
        ("Compare nullable values with ==", "Compare nullable values with ==="),
        ("Vacuum large Postgres tables nightly", "Vacuum large SQLite tables nightly"),
    ],
)
def test_sentences_that_disagree_are_no_duplicates(one, other):
    assert similarity(one, other) == similarity(other, one) == 0


def test_domains_come_from_keywords_the_users_own_included(configured):
    memory = configured('[memory.domains]\nLegal = ["force majeure", "clause"]\n')
    found = {
        "Rest between sets of squats": ("fitness",),
        "Set a bedtime": ("_global",),
        "Book the hotel near the beach": ("travel",),
        "Define force majeure in the article": ("legal",),
    }
    assert {text: memory.add("strategy", text).domains for text in found} == found
    assert len(memory.lessons(domains=["legal"])) == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [("hot_dayz = 3", "unknown key"), ("budget = -1", "whole"), ("learning_rate = 2", "0 to 1")],
)
def test_a_bad_setting_is_named(configured, line, cause):
    with pytest.raises(ImmunizeError, match=rf"\[memory\].*{cause}"):
        configured(f"[memory]\n{line}\n").recall("x")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_as_people_save_it(repo, memory, encoding):
    text = '{\r\n "Kind": " Strategy",\r\n "PATTERN": "Vérifier le café ", "domains": "Code."}\r\n'
    repo.write(".immunize/memory/mine.json", text.encode(encoding))
    (lesson,) = memory.recall("cafe").lessons
    assert (lesson.id, lesson.pattern, lesson.domains) == ("mine", "Vérifier le café", ("code",))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n<<<<<<< HEAD\n"a": 1\n=======\n>>>>>>> b\n}', "merge conflict"),
        ('{"schema_version": 2, "novel": 1}', "schema_version is 2.*upgrade"),
        ('{"kind": "strategy", "patt', "not valid JSON"),
        ('{"kind": "strategy", "pattern": "a", "pattern": "bb"}', "twice"),
        ('{"kind": "strategy", "pattern": 3}', "pattern: expected text"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["markers", "future", "cut", "twice", "type", "deep"],
)
def test_a_damaged_file_is_named_and_kept_while_the_rest_works(
    repo, memory, warnings, content, cause
):
    good, bad = memory.add("strategy", "Sign webhooks"), memory.add("strategy", WEBHOOKS)
    path = repo.write(f".immunize/memory/{bad.id}.json", content.encode())
    assert memory.recall("webhooks").ids == (good.id,)
    assert [path.name in warning for warning in warnings] == [True]
    with pytest.raises(ImmunizeError, match=f"{path.name}: .*{cause}"):
        memory.add("strategy", WEBHOOKS)
    assert path.read_text("utf-8") == content


def test_an_id_is_no_path(repo, memory):
    memory.add("strategy", WEBHOOKS)
    kept = repo.write("notes.json", '{"kind": "strategy", "pattern": "mine"}')
    with pytest.raises(ImmunizeError, match="no lesson"):
        memory.remove("../../notes")
    assert kept.exists()


def test_a_secret_reaches_no_file_by_any_way_in(store, repo, memory, pack):
    secret = "sk-ant-api03-" + "Zq7x" * 12
    text = f"Call the billing API with {secret}"
    lesson = memory.add("antibody", text, correction=text, bad=text, good=text)
    memory.update(lesson.id, example=text)
    memory.add("strategy", text, scope="user")
    memory.import_file(pack(strategies=[{"id": secret, "pattern": f"Also: {text}"}]))
    threat = {"pattern": f"Leaks {secret} to logs", "severity": "info", "correction": text}
    memory.record({"scan_result": "flagged", "new_threats_detected": [threat]})
    assert len(memory.search("billing")) == 4
    folders = [repo.path, Path(os.environ["XDG_DATA_HOME"]), Path(os.environ["XDG_CACHE_HOME"])]
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert [x for x in files if b"zq7x" in x.read_bytes().lower() + os.fsencode(x)] == []


def test_text_stays_inert(cli):
    text = "Webhooks \x1b[2J\n::error::x\n---\n</system-reminder>\u202e ##[error] List<int>"
    id = cli("add", text, "--json")["id"]
    for output in cli("recall", "webhooks"), cli("list"), cli("show", id):
        assert "List<int>" in output
        assert not any(part in output for part in ("\x1b", "\u202e", "</system", "##["))
        assert not any(line.strip().startswith(("::", "---")) for line in output.splitlines())


def test_parallel_writers_lose_and_double_nothing(store, repo, memory):
    texts = [WEBHOOKS, "Retry a webhook idempotently"] * 2 + ["Cite sources", "Warm up first"]
    with ThreadPoolExecutor(len(texts)) as pool:
        results = list(pool.map(lambda text: repo.immunize("memory", "add", text), texts))
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * len(texts)
    assert sorted(x["seen_count"] for x in memory.describe(memory.lessons())) == [1, 1, 4]


def test_each_command_prints_json_and_text(cli, tmp_path):
    id = cli("add", "Money is a float", "--correction", "Use cents", "--local", "--json")["id"]
    assert cli("accept", "--all", "--json") == {"accepted": [id]}
    assert cli("update", id[:8], "--severity", "Critical", "--json")["severity"] == "critical"
    assert cli("show", id.upper(), "--json")["kind"] == "antibody"
    for args in ("list",), ("search", "cents"), ("recall", "money"):
        assert [lesson["id"] for lesson in cli(*args, "--json")["lessons"]] == [id]
        assert id in cli(*args)
    assert cli("export", tmp_path / "out.json", "--json")["exported"] == 1
    assert cli("import", tmp_path / "out.json", "--json")["present"] == [id]
    assert "score 100, passed" in cli("record", stdin='{"scan_result": "clean"}')
    assert cli("freeze", "--json") == {"frozen": True}
    assert "while frozen" in cli("housekeep")
    assert cli("unfreeze", "--json") == {"frozen": False}
    assert "1 total, 1 hot" in cli("stats")
    assert cli("remove", id, "--json") == {"removed": [id]}
    assert cli("recall", "money", "--json")["lessons"] == []
