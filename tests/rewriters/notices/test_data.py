"""The notices' data, and a team's own notices."""

import tomllib
from datetime import date
from pathlib import Path

import pytest

from registry.load import bundled_registry
from registry.model import Calendar, Severity
from registry.notices import NoticeError, bundled_notices, read_notices
from tests.helpers.engine import plan_of

MANUAL = (Path(__file__).parents[3] / "docs" / "model-data.md").read_text(encoding="utf-8")
EXAMPLE = MANUAL.split("```toml\n")[1].split("```")[0]
each_notice = pytest.mark.parametrize("notice", bundled_notices(), ids=lambda notice: notice.id)


def own_notice(**changes):
    (row,) = tomllib.loads(EXAMPLE)["notice"]
    return {key: value for key, value in (row | changes).items() if value is not None}


@each_notice
def test_its_example_fires(notice, tmp_path):
    (fix,) = plan_of(tmp_path, notice.fires, answers={"port": "no"}).fixes
    assert (fix.lead.registry_id, fix.lead.kind, fix.lead.shutdown) == (notice.id, notice.kind, notice.ends)
    assert any(notice.migration in note for note in fix.lead.notes)


@each_notice
def test_its_replacement_does_not(notice, tmp_path):
    plan = plan_of(tmp_path, notice.passes)
    assert (plan.files_scanned, plan.findings) == (1, ())


@each_notice
def test_it_cites_its_vendor(notice):
    assert notice.source.startswith("https://") and notice.migration.startswith("https://")
    assert notice.platform is None or bundled_registry().platforms[notice.platform]


def test_the_manuals_example_works(tmp_path):
    (notice,) = read_notices([own_notice()], "team.toml")
    old, new = (
        {"pay.py": f"import ledger\nledger.Client().{call}(entry)"} for call in ("journal.append", "entries.post")
    )
    fired = plan_of(tmp_path / "old", old, notices=(notice,))
    assert [finding.detail for finding in fired.findings] == [notice.title]
    assert plan_of(tmp_path / "new", new, notices=(notice,)).findings == ()


@pytest.mark.parametrize(
    ("ends", "severity"),
    [
        (date(2026, 12, 25), Severity.RETIRED),
        (date(2026, 12, 26), Severity.RETIRING_SOON),
        (date(2027, 3, 25), Severity.RETIRING_SOON),
        (date(2027, 3, 26), Severity.DEPRECATED),
        (None, Severity.DEPRECATED),
    ],
)
def test_severity_follows_the_date(ends, severity):
    (notice,) = read_notices([own_notice(ends=ends)], "team.toml")
    assert notice.severity(Calendar(date(2026, 12, 25))) is severity


NO_PATTERN = {"code": None, "endpoints": None}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"titel": "x"}, "titel: is not a known key"),
        ({"title": None}, "title: is missing"),
        ({"title": " "}, "title: must be some text"),
        ({"ends": "2027-01-01"}, "ends: must be a date"),
        ({"match": "regex"}, "match: must be one of pattern, sdk, version"),
        ({"match": "sdk"}, "match: "),
        (NO_PATTERN, "match: "),
        (NO_PATTERN | {"match": "sdk"}, "packages: is missing"),
        (NO_PATTERN | {"match": "version", "packages": [{"language": "go", "name": "a"}]}, 'packages: each needs "'),
        ({"packages": [{"language": "go", "name": "a", "below": "two"}]}, "packages[1].below: must be a version"),
        ({"endpoints": "example.com/v1"}, "endpoints: must be a list"),
        ({"endpoints": ["https://example.com/v1"]}, "endpoints: give the host and path"),
        ({"code": [{"language": "ruby", "imports": ["a"], "names": ["b"]}]}, "code[1].language: must be one of"),
        ({"code": [{"language": "go", "imports": [], "names": ["b"]}]}, "code: needs imports"),
        ({"code": [{"language": "go", "imports": ["a"], "names": ["b.*"]}]}, "code: names are words"),
    ],
)
def test_a_faulty_notice_is_refused_by_file_and_key(changes, message):
    with pytest.raises(NoticeError) as caught:
        read_notices([own_notice(**changes)], "team.toml")
    assert str(caught.value).startswith(f"team.toml: notice[ledger-v1].{message}")


def test_an_id_is_used_once():
    with pytest.raises(NoticeError, match="used twice"):
        read_notices([own_notice(), own_notice()], "team.toml")
