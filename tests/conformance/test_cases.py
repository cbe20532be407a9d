import json
from pathlib import Path

import pytest
from run import failure
from world import MEMDECK

CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted((Path(__file__).parent / "cases").glob("*.json"))
    for case in json.loads(path.read_bytes())
]


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    assert failure(MEMDECK, case) is None
