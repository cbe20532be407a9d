import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def installed():
    """Where `make test-agents` put the agents."""
    return Path(os.environ["MEMDECK_TEST_AGENTS"])


@pytest.fixture(scope="session")
def bundle(installed):
    return installed / "gemini/node_modules/@google/gemini-cli/bundle"
