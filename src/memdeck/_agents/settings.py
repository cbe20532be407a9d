"""An agent's settings files: read them as layers, and change one setting."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .._disk.draft import Draft
from .._text.errors import Refusal
from .._text.structured import lookup, strings


class Layer(NamedTuple):
    path: Path
    values: dict[str, Any]


class LayeredSettings:
    """Settings from several files, each of which overrides those before it."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = list(layers)

    def value(self, *keys: str) -> Any:
        """What the last file that sets it says; None if none does."""
        return self.value_and_file(*keys)[0]

    def value_and_file(self, *keys: str) -> tuple[Any, Path | None]:
        found = ((lookup(values, *keys), path) for path, values in reversed(self.layers))
        return next((pair for pair in found if pair[0] is not None), (None, None))

    def from_every_file(self, *keys: str) -> list[str]:
        """The strings of a list that adds up across the files."""
        return [text for _, values in self.layers for text in strings(lookup(values, *keys))]

    def merged(self, *keys: str) -> dict[str, Any]:
        """The entries of a table that adds up across the files."""
        tables = (lookup(values, *keys) for _, values in self.layers)
        return {name: value for table in tables if isinstance(table, dict) for name, value in table.items()}


def write_setting(draft: Draft, path: Path, keys: Sequence[str], value: object, comments: bool = False) -> None:
    from .._text.json_edit import with_value

    try:
        draft.write(path, with_value(draft.text(path) or "", keys, value, comments))
    except ValueError as error:
        raise Refusal(f"Cannot edit {path}: {error}.") from None
