"""The branch holds the accepted edits and nothing else."""

import os
from dataclasses import replace

import pytest

from modelbump_tui.git.checkout import Checkout
from modelbump_tui.git.head import HeadMovedError
from rewriters.source import Edit
from tests.helpers.plans import as_one_fix, diagnosed, doubt, note, plan_for, swap, todo, together
from tests.helpers.repos import Repo

BEFORE, AFTER = b'a = 1\nmodel = "old-1"\n', b'a = 1\nmodel = "new-22"\n'


def test_holds_only_the_accepted_fixes(repo):
    repo.commit({"a.py": BEFORE, "b.py": BEFORE})
    plan = plan_for(repo.root, "a.py", "b.py")
    checkout = Checkout.open(repo.root)
    draft = checkout.draft(plan, plan.fixes[:1])
    outcome = checkout.commit(plan, plan.fixes[:1], None, False)
    assert (outcome.branch, outcome.draft) == ("modelbump/2026-12-25", draft)
    assert repo.changed(outcome.branch) == ["a.py"]
    assert repo.show(outcome.branch, "a.py") == AFTER
    assert repo.git("log", "-1", "--format=%an %ae %P", outcome.branch) == (
        f"Test test@example.com {repo.git('rev-parse', 'main')}"
    )


def test_makes_one_commit_for_each_model_even_on_one_line(repo, commit):
    repo.commit({"a.py": '["old-1", "aged-3"]\n', "b.py": BEFORE})
    commit(plan_for(repo.root, "a.py", "b.py"))
    assert repo.git("log", "--reverse", "--format=%s", "main..bump").splitlines() == [
        "Replace old-1 with new-22",
        "Replace aged-3 with fresh-4",
    ]
    assert repo.show("bump~", "a.py") == b'["new-22", "aged-3"]\n'
    assert repo.show("bump", "a.py") == b'["new-22", "fresh-4"]\n'


def test_a_fix_that_moves_two_models_joins_their_commits(repo, commit):
    repo.commit({"a.py": "old-1", "b.py": "aged-3", "both.py": "old-1 aged-3"})
    plan = plan_for(repo.root, "a.py", "b.py", "both.py")
    a, both_old, b, both_aged = plan.fixes
    commit(replace(plan, fixes=(a, b, together(both_old, both_aged))))
    assert repo.git("log", "--format=%s", "main..bump") == "Replace old-1 with new-22, and aged-3 with fresh-4"
    assert repo.changed("bump") == ["a.py", "b.py", "both.py"]


def test_message_gives_the_reason_then_the_work_then_the_details(repo, commit):
    repo.commit({"a.py": BEFORE})
    repo.git("config", "i18n.commitEncoding", "ISO-8859-1")
    plan = plan_for(repo.root, "a.py")
    fix = swap(plan.sources["a.py"], request_changes=("Drops top_p.",))
    fix = diagnosed(fix, note("Slower."), doubt("It has \x1b[2J options.", "a.py:2"), todo("Deploy.", "b.py:3"))
    commit(replace(plan, fixes=(fix,)))
    assert repo.git("log", "-1", "--encoding=UTF-8", "--format=%b", "bump").splitlines() == [
        "old-1 was shut down on 2026-04-20. Its replacement is new-22 (Acme's",
        "recommendation).",
        "",
        "Must be done:",
        "- b.py:3: Deploy. [library-behaviour]",
        "",
        "To check:",
        "- a.py:2: It has ␛[2J options. [parameter-doubtful]",
        "",
        "Request changes:",
        "- Drops top_p.",
        "",
        "What behaves differently:",
        "- Slower.",
        "",
        "Price per million tokens: $0.25 → $1.00 in · $1.25 → $5.00 out",
        "Context size: 200k → 1M",
        "Tier: medium",
        "Source: https://example.com/notices",
    ]


def test_nothing_to_commit_makes_no_branch(repo, commit):
    repo.commit({"a.py": "pass\n"})
    assert commit(plan_for(repo.root, "a.py")).branch is None
    assert repo.branches() == ["main"]


def test_keeps_the_executable_bit(repo, commit):
    repo.write({"run.sh": BEFORE})
    (repo.root / "run.sh").chmod(0o755)
    repo.commit({})
    commit(plan_for(repo.root, "run.sh"))
    assert repo.git("ls-tree", "bump", "run.sh").startswith("100755")


def test_takes_odd_paths(repo, commit):
    paths = ["my app/réglages.py", "-rf", ":(top)x", "a*[b].py", 'q"\t\n.py', os.fsdecode(b"caf\xe9.py")]
    repo.commit(dict.fromkeys(paths, BEFORE))
    commit(as_one_fix(plan_for(repo.root, *paths)), switch=True)
    assert sorted(repo.changed("bump")) == sorted(paths)
    assert {repo.read(path) for path in paths} == {AFTER}


@pytest.mark.parametrize(
    ("stored_end", "setting", "attributes"),
    [
        ("\n", "true", ""),
        ("\r\n", "true", ""),  # committed before autocrlf was turned on
        ("\r\n", "false", ""),
        ("\n", "false", "*.py text eol=crlf"),
        ("\n", "false", "*.py text eol=crlf working-tree-encoding=UTF-16"),
    ],
)
def test_keeps_the_line_ends_and_encoding_that_git_stores(repo, commit, stored_end, setting, attributes):
    repo.commit({"a.py": 'é = 1\nb = 2\né, model = "old-1"\nz = 3\n'.replace("\n", stored_end)})
    repo.git("config", "core.autocrlf", setting)
    repo.write({".git/info/attributes": attributes})
    (repo.root / "a.py").unlink()
    repo.git("restore", "a.py")
    plan = plan_for(repo.root, "a.py")
    source, fix = plan.sources["a.py"], plan.fixes[0]
    assert "\r\n" in source.text
    last = source.offset(4, 1)
    more = (Edit("a.py", source.offset(2, 1), source.offset(3, 1), ""), Edit("a.py", last, last, "y = 0\r\n"))
    commit(replace(plan, fixes=(replace(fix, edits=fix.edits + more),)), switch=True)
    assert repo.show("bump", "a.py").decode() == 'é = 1\né, model = "new-22"\ny = 0\nz = 3\n'.replace("\n", stored_end)
    assert (repo.current_branch(), repo.git("status", "--porcelain")) == ("bump", "")


def test_stores_a_filtered_file_through_its_filter(repo, commit):
    repo.git("config", "filter.hide.clean", "tr a-z n-za-m")
    repo.git("config", "filter.hide.smudge", "tr a-z n-za-m")
    repo.commit({".gitattributes": "*.py filter=hide\n", "a.py": BEFORE})
    commit(plan_for(repo.root, "a.py"), switch=True)
    assert repo.show("bump", "a.py") == b'n = 1\nzbqry = "arj-22"\n'
    assert repo.read("a.py") == AFTER


def test_works_in_a_sha256_repository(tmp_path, commit):
    repo = Repo.create(tmp_path / "project", "--object-format=sha256")
    repo.commit({"a.py": BEFORE})
    commit(plan_for(repo.root, "a.py"))
    assert repo.show("bump", "a.py") == AFTER


def test_keeps_files_outside_a_sparse_checkout(repo, commit):
    repo.commit({"in/a.py": BEFORE, "out/b.py": BEFORE})
    repo.git("sparse-checkout", "set", "--sparse-index", "in")
    commit(plan_for(repo.root, "in/a.py"), switch=True)
    assert repo.changed("bump") == ["in/a.py"]


def test_works_in_a_linked_worktree(repo, tmp_path, commit):
    repo.commit({"a.py": BEFORE})
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    side = Repo((tmp_path / "side").resolve())
    commit(plan_for(side.root, "a.py"), switch=True)
    assert (side.current_branch(), side.read("a.py")) == ("bump", AFTER)
    assert (repo.current_branch(), repo.read("a.py")) == ("main", BEFORE)


def test_starts_from_a_commit_made_during_the_review_only_with_a_new_plan(repo):
    repo.commit({"a.py": BEFORE})
    checkout, plan = Checkout.open(repo.root), plan_for(repo.root, "a.py")
    repo.commit({"later.txt": "more\n"})
    with pytest.raises(HeadMovedError):
        checkout.commit(plan, plan.fixes, "bump", False)
    (checkout, how), plan = checkout.caught_up(), plan_for(repo.root, "a.py")
    assert (repo.branches(), how) == (["main"], "main has 1 new commit. Changed: later.txt.")
    checkout.commit(plan, plan.fixes, "bump", False)
    assert repo.git("rev-parse", "bump~") == repo.git("rev-parse", "main")
