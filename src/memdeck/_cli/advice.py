"""The flag that gets past a refusal. Actions say only what is wrong, since the app shows their words too."""

from __future__ import annotations

from .._text.errors import (
    CannotEncode,
    HasChildren,
    NeedsTier,
    NotText,
    OnlyWaiting,
    Refusal,
    UnclearCopy,
    UnclearMask,
)

_ADVICE: dict[type[Refusal], str] = {
    CannotEncode: "Add --convert to convert it to UTF-8, or name another encoding with --encoding NAME.",
    HasChildren: "Add --with-children to allow that.",
    NeedsTier: "Add --to global or --to project.",
    NotText: "Or name the file's encoding with --encoding NAME.",
    OnlyWaiting: "A waiting change is moved with `inbox apply --to`.",
    UnclearCopy: "Name its file with --in, or move it in the app.",
    UnclearMask: "--reveal prints secrets whole.",
}


def with_advice(error: Refusal, can_convert: bool) -> str:
    advice = _ADVICE.get(type(error))
    if advice is None or (isinstance(error, CannotEncode) and not can_convert):
        return str(error)
    return ("\n" if "\n" in str(error) else " ").join([str(error), advice])
