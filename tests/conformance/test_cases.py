import json
from pathlib import Path

import pytest
from run import failure
from world import MEMDECK

from memdeck._system import IS_WINDOWS

CASE_SENSITIVE = ("lower-case name does not load", "names that do not load")
CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted((Path(__file__).parent / "cases").glob("*.json"))
    for case in json.loads(path.read_bytes())
]


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    if IS_WINDOWS and case["name"] in CASE_SENSITIVE:
        pytest.skip("Windows and Wine have no names that differ only in letter case")
    assert failure(MEMDECK, case) is None
