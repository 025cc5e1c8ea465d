"""The target picker names the models that the repository has moved to before."""

import threading

import pytest

from modelbump_tui.history import finding
from rewriters.options import InputError
from tests.app.ui.driving import LARGE, SMALL, reviewing_repo, seen, shown
from tests.helpers.samples import RETIRED, SAFE, SUCCESSOR

CHOSEN = "claude-sonnet-4-6"


@pytest.fixture
def project(repo):
    repo.commit({"a.py": SAFE, "b.py": SAFE})
    repo.commit({"b.py": SAFE.replace(RETIRED, CHOSEN)}, "Move one call")
    return repo


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_a_model_moved_to_before_is_marked(project, size):
    async with reviewing_repo(project, size) as pilot:
        await pilot.press("t")
        await seen(pilot, f"● {SUCCESSOR}  recommended")
        await pilot.press(*"sonnet-4-6")
        await seen(pilot, f"{CHOSEN} ↺")
        await seen(pilot, f"↺ Moved to before: from {RETIRED} on")
        await pilot.press("escape", "t")
        await seen(pilot, f"● {SUCCESSOR}  recommended")
        assert f"{SUCCESSOR} ↺" not in shown(pilot)


async def test_a_slow_history_delays_neither_the_picker_nor_quitting(project, monkeypatch):
    started, release, stopped = threading.Event(), threading.Event(), threading.Event()
    threads = []

    def slow(*_, progress):
        threads.append(threading.current_thread())
        started.set()
        release.wait(60)
        try:
            progress(1)
        except Exception:
            stopped.set()
            raise

    monkeypatch.setattr(finding, "read_history", slow)
    async with reviewing_repo(project) as pilot:
        await pilot.press("t", "escape", "t")
        await seen(pilot, "recommended")
        assert started.wait(20)
    assert [(thread.is_alive(), thread.daemon) for thread in threads] == [(True, True)]
    release.set()
    assert stopped.wait(20)


async def test_an_unreadable_history_only_costs_the_mark(project, monkeypatch):
    asked = threading.Event()

    def broken(*_, **__):
        asked.set()
        raise InputError("git log failed")

    monkeypatch.setattr(finding, "read_history", broken)
    async with reviewing_repo(project) as pilot:
        await pilot.press("t", *"sonnet-4-6")
        assert asked.wait(20)
        await seen(pilot, f'model="{CHOSEN}"')
        assert "↺" not in shown(pilot)
