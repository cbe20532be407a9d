"""The app offers the model once. That it has is a file in the state folder. Format 1."""

import json
from pathlib import Path

from ..._disk.draft import PRIVATE_FILE, Draft
from ..._disk.plan import Plan, Purpose
from ..._disk.view import Disk

_NAME = "model-offered.json"


def was_offered(state: Path) -> bool:
    return Disk().exists(state / _NAME)


def note_offered(state: Path) -> Plan:
    draft = Draft(Disk())
    draft.write(state / _NAME, json.dumps({"version": 1}), Purpose.OWN, PRIVATE_FILE)
    return draft.plan("Offer the model")._replace(is_recorded=False)
