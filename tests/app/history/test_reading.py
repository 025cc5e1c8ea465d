"""Reading real repositories: their shapes, their faults, and the facts about each migration."""

import io
from datetime import date

import pytest

from modelbump_tui.history import log
from modelbump_tui.history.finding import read_history
from registry.load import bundled_registry
from registry.model import Calendar
from rewriters.options import InputError

OLD, NEW = "claude-3-haiku-20240307", "claude-haiku-4-5"  # notice on 2026-02-19, shutdown on 2026-04-20


def read(folder, **options):
    return read_history(folder, bundled_registry(), Calendar(date(2026, 12, 25)), **options)


def use(repo, model, day="2026-01-01", message="Change the model"):
    repo.write({"app.py": f'MODEL = "{model}"\n'})
    repo.git("add", "-A")
    repo.git("commit", "-q", "-m", message, f"--date={day}T23:30:00-08:00")


@pytest.fixture
def migrated(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2026-12-01T12:00:00Z")
    use(repo, OLD)
    use(repo, NEW, "2026-05-20")
    return repo


def test_the_fields_of_a_migration(migrated):
    history = read(migrated.root)
    [found] = history.migrations
    assert (history.name, history.commits, history.is_shallow) == ("project", 2, False)
    assert (found.repo, found.commit, found.date) == ("project", migrated.git("rev-parse", "@"), date(2026, 5, 20))
    assert (found.days_from_shutdown, found.notice_used) == (30, 1.5)
    assert (found.old.id, found.new.id) == (OLD, "claude-haiku-4-5-20251001")


@pytest.mark.parametrize(
    ("old", "day", "lag"),
    [
        (OLD, "2026-02-19", (-60, 0)),
        (OLD, "2026-04-20", (0, 1)),
        (OLD, "2026-01-20", (-90, -0.5)),
        ("claude-opus-4-8", "2026-04-20", (None, None)),
    ],
)
def test_lag(repo, old, day, lag):
    use(repo, old)
    use(repo, NEW, day)
    assert [(found.days_from_shutdown, found.notice_used) for found in read(repo.root).migrations] == [lag]


@pytest.mark.parametrize(
    ("new", "choice", "fate"),
    [
        (NEW, (True, "exact", "same", "up"), (False, False, False)),
        ("claude-3-5-haiku-20241022", (True, "same_line", "same", "up"), (True, True, True)),
        ("claude-sonnet-4-20250514", (True, "no", "up", "up"), (True, True, False)),
        ("gpt-4o", (False, "no", "up", None), (True, False, False)),
        ("Llama-9-8b", (False, "no", "same", None), (None, None, None)),
        ("phi-4-mini", (None, "no", None, None), (None, None, None)),
    ],
)
def test_facts_about_the_target(repo, new, choice, fate):
    use(repo, OLD)
    use(repo, new, "2026-05-20")
    [found] = read(repo.root).migrations
    assert (found.same_provider, found.follows_recommendation, found.tier_change, found.generation_change) == choice
    assert (found.target_retiring_now, found.target_already_announced, found.target_shut_down_before) == fate


def test_a_merge_and_a_second_copy_count_once(repo):
    use(repo, OLD)
    repo.git("switch", "-qc", "side")
    use(repo, NEW, message="On the branch")
    repo.git("switch", "-q", "main")
    use(repo, NEW, message="Picked")
    repo.git("merge", "-q", "--no-ff", "-m", f"{OLD} -> {NEW}", "side")
    history = read(repo.root)
    assert (len(history.migrations), history.commits) == (1, 4)


def test_a_move_made_again_after_a_revert_counts_again(migrated):
    use(migrated, OLD, "2026-05-21")
    use(migrated, NEW, "2026-05-22")
    assert [found.to_model for found in read(migrated.root).migrations] == [NEW, OLD, NEW]


def test_a_range_and_a_first_day(migrated):
    use(migrated, "claude-haiku-5-5", "2026-06-01")
    assert [found.from_model for found in read(migrated.root, rev="HEAD~1..HEAD").migrations] == [NEW]
    assert [found.from_model for found in read(migrated.root, rev="HEAD~1").migrations] == [OLD]
    assert [read(migrated.root, since=date(2026, 5, day)).commits for day in (20, 21)] == [2, 1]
    assert read(migrated.root, rev="HEAD..HEAD").commits == 0


def test_bare_and_shallow_clones(migrated, tmp_path):
    migrated.git("clone", "-q", "--bare", ".", str(tmp_path / "copy.git"))
    migrated.git("clone", "-q", "--depth=1", migrated.root.as_uri(), str(tmp_path / "tip"))
    bare, shallow = read(tmp_path / "copy.git"), read(tmp_path / "tip")
    assert (bare.name, len(bare.migrations)) == ("copy", 1)
    assert (shallow.is_shallow, shallow.migrations) == (True, ())


@pytest.mark.parametrize("rev", ["nowhere", "a..b", "", "--all", "--output=written", "app.py", "HEAD:app.py"])
def test_a_bad_range(migrated, rev):
    with pytest.raises(InputError, match="not a revision or range"):
        read(migrated.root, rev=rev)
    assert not (migrated.root / "written").exists()


def test_nothing_to_read(repo, tmp_path, monkeypatch):
    for folder, words in [(repo.root, "no commits"), (tmp_path, "not a git repo"), (tmp_path / "x", "no such folder")]:
        with pytest.raises(InputError, match=words):
            read(folder)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="git is not installed"):
        read(repo.root)


def test_a_lost_object_is_an_error(migrated):
    blob = migrated.git("rev-parse", "HEAD~1:app.py")
    lost = migrated.root / ".git/objects" / blob[:2] / blob[2:]
    lost.chmod(0o600)
    lost.unlink()
    with pytest.raises(InputError, match="could not read the history"):
        read(migrated.root)


def test_the_repositorys_config_runs_nothing_and_changes_nothing(migrated):
    expected = read(migrated.root)
    migrated.write({".git/info/attributes": "*.py diff=own\n"})
    for key in ("diff.external", "diff.own.textconv", "diff.own.command", "core.fsmonitor", "core.pager"):
        migrated.git("config", key, "touch ran; cat")
    for key, value in [("diff.noprefix", "true"), ("color.ui", "always"), ("i18n.logOutputEncoding", "UTF-16")]:
        migrated.git("config", key, value)
    assert read(migrated.root) == expected
    assert not (migrated.root / "ran").exists()


def test_a_message_that_quotes_a_patch_is_only_a_message(migrated):
    patch = migrated.git("show", "--format=", "--full-index", "-U0")
    migrated.commit({"other.py": "x = 1\n"}, f"Explain\n\n{patch}\n\x01odd")
    history = read(migrated.root)
    assert (history.commits, len(history.migrations)) == (3, 1)


def test_progress_can_stop_the_reading(migrated):
    told = []

    def stop(count):
        told.append(count)
        raise TimeoutError

    with pytest.raises(TimeoutError):
        read(migrated.root, progress=stop)
    assert told == [1]


def test_records_survive_any_chunking_and_a_huge_one_is_cut(monkeypatch):
    monkeypatch.setattr(log, "_CHUNK_BYTES", 7)
    monkeypatch.setattr(log, "_RECORD_BYTES", 100)
    records = [b"\x01one\n", b"diff --git a\n" + b"+x\n" * 999, b"diff --git b\n", b"\x01two\n"]
    first, huge, *rest = log._split(io.BytesIO(b"".join(records)))
    assert [first, *rest] == [records[0], *records[2:]]
    assert len(huge) < 120
