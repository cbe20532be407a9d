"""All that differs between Linux, macOS and Windows."""

import sys
from typing import TypeVar

T = TypeVar("T")
IS_WINDOWS = sys.platform == "win32"
IS_MACOS = sys.platform == "darwin"


def by_system(*, linux: T, macos: T, windows: T) -> T:
    return windows if IS_WINDOWS else macos if IS_MACOS else linux
