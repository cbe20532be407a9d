import os
import signal

import pytest
from hypothesis import HealthCheck, settings
from made_up_model import MadeUpModel
from systems import IS_WINE
from world import World

from memdeck._features.meaning import model
from memdeck._markdown.document import parse
from memdeck._text import secrets

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=10_000)
settings.register_profile("wine", settings.get_profile("seeded"), max_examples=20)  # It is ten times as slow.
settings.load_profile("wine" if IS_WINE else "seeded")

# In a background job they are ignored, and so they would be by each program that a test starts in order to end it.
for number in (getattr(signal, name) for name in ("SIGINT", "SIGHUP") if hasattr(signal, name)):
    if signal.getsignal(number) is signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def with_colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture(autouse=True)
def lasting_toasts(monkeypatch):
    """On a slow machine, one would go before a test has read it."""
    monkeypatch.setattr("memdeck._tui.messages._SHOWN_SECONDS", 600)


@pytest.fixture(autouse=True)
def skipped_without_links(tmp_path, monkeypatch):
    """After `tmp_path`, since pytest makes a link to that."""
    if IS_WINE:
        monkeypatch.setattr(os, "symlink", lambda *_, **__: pytest.skip("Wine makes no symbolic links"))


@pytest.fixture(autouse=True)
def no_secrets_remembered():
    """Each test starts as a new process would."""
    secrets._seen.clear()
    parse.cache_clear()


@pytest.fixture(autouse=True)
def without_the_extra(request, monkeypatch):
    """So that a test does the same whether or not the extra `meaning` is installed."""
    if not request.node.get_closest_marker("model") and "hub" not in request.fixturenames:
        monkeypatch.setattr(model, "find_spec", lambda name: None)


@pytest.fixture
def world(tmp_path):
    return World(tmp_path.resolve())


@pytest.fixture
def made_up_model(world, monkeypatch):
    return MadeUpModel(world, monkeypatch)
