import pytest

from rewriters.files import listing


@pytest.fixture(autouse=True)
def outside_any_repository(monkeypatch):
    """Gives git's answer for these folders without starting git, which each plan would do three times."""
    monkeypatch.setattr(listing, "_git", lambda folder, *arguments: None)
