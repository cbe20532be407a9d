"""How the commands deal with a file that is not UTF-8."""

from __future__ import annotations

import click

from .._model.errors import CannotEncode, Refusal

convert_option = click.option(
    "--convert", is_flag=True, help="Convert a file to UTF-8 if its encoding cannot hold the text."
)


def with_encoding_advice(error: Refusal, can_convert: bool) -> str:
    if isinstance(error, CannotEncode) and can_convert:
        return f"{error} Add --convert to convert it to UTF-8."
    return str(error)
