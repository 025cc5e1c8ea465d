import pytest

from rewriters.verify.compare import replaying
from tests.helpers.comparing import ModelServer, forget_own_keys


@pytest.fixture(autouse=True)
def no_keys_and_short_pauses(monkeypatch):
    forget_own_keys(monkeypatch)
    monkeypatch.setattr(replaying, "PAUSES", {kind: (0,) * len(all_) for kind, all_ in replaying.PAUSES.items()})


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server
