"""Snowball's stemmers, at a cost that a launch can bear."""

from __future__ import annotations

import importlib
import importlib.util
import re
import sys
from functools import cache
from typing import Any

_CYRILLIC = re.compile("[\u0400-\u04ff]")
# The stemmer is slow, and leaves an English word alone unless it ends in one of these.
_ENGLISH_ENDINGS = ("s", "e", "i", "y", "ed", "ing", "al", "ll", "ful", "er", "tor", "ic", "nt", "ion", "ism", "ogist")
_PACKAGE_ALIAS = "_memdeck_snowball"


def stem(word: str) -> str:
    """Of a word in lower case. Any that is not Cyrillic is taken for English."""
    if _CYRILLIC.match(word):
        return str(_stemmer("russian")().stemWord(word))
    if word.endswith(_ENGLISH_ENDINGS):
        return str(_stemmer("english")().stemWord(word))
    return word


@cache
def _stemmer(language: str) -> Any:
    """The class, since an instance keeps the word that it is working on, and threads cannot share one."""
    # The package's `__init__` loads every language, which takes 3 MB. Under another name it need not run.
    spec = importlib.util.find_spec("snowballstemmer")
    if spec is None:
        raise ModuleNotFoundError("No module named 'snowballstemmer'")
    sys.modules.setdefault(_PACKAGE_ALIAS, importlib.util.module_from_spec(spec))
    return getattr(importlib.import_module(f"{_PACKAGE_ALIAS}.{language}_stemmer"), f"{language.title()}Stemmer")
