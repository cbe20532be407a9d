"""Which model the user has chosen, and whether it is there. Only their own config can choose it."""

import os
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ..._core.config_file import OFF, ON, config_path, read_settings
from ..._system.environment import Environment
from .known import NotChosen, NotDownloaded, Unavailable

DEFAULT = "Xenova/all-MiniLM-L6-v2"
DEFAULT_MEGABYTES = 24
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DEFAULT_DIGESTS = {
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
TOKENIZER = "tokenizer.json"
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")  # The first counts.
_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_ON_THE_HUB = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?", re.ASCII)


class Model(NamedTuple):
    name: str
    home: Path  # Its folder in the hub's cache, or the user's own.
    revision: str = ""  # Empty for the user's own folder.

    @property
    def digests(self) -> Mapping[str, str]:
        return _DEFAULT_DIGESTS if (self.name, self.revision) == (DEFAULT, _DEFAULT_REVISION) else {}

    @property
    def folder(self) -> Path:
        """The cache's layout is read here, since importing the hub's library takes longer than the first paint."""
        if not self.revision:
            return self.home
        try:
            commit = (self.home / "refs" / self.revision).read_text("ascii").strip()
        except (OSError, ValueError):
            commit = self.revision
        return self.home / "snapshots" / commit

    @property
    def files(self) -> list[Path]:
        """The tokenizer and the weights. Empty unless both are there."""
        folder = self.folder
        present = [folder / name for name in self.digests or (TOKENIZER, *WEIGHTS) if os.path.isfile(folder / name)]
        return present[:2] if len(present) > 1 and present[0].name == TOKENIZER else []


def chosen_model(env: Environment) -> Model:
    """Raises Unavailable. A setting that cannot be read may have been meant to turn it off."""
    try:
        value = read_settings(env).get("meaning")
    except ValueError as error:
        raise NotChosen(f"{config_path(env)} cannot be used: {error}.") from None
    text = "true" if value in (None, "") else str(value)
    if text.lower() in OFF:
        raise NotChosen(f"{config_path(env)} turns meaning off.")
    if text.startswith(("~/", "~\\")):
        return Model(text, env.home / text[2:])
    if os.path.isabs(text):
        return Model(text, Path(text))
    if not (named := _ON_THE_HUB.fullmatch(DEFAULT if text.lower() in ON else text)):
        raise Unavailable(f"In {config_path(env)}, meaning is neither false, OWNER/MODEL nor a folder's whole path.")
    name, revision = named[1], named[2] or (_DEFAULT_REVISION if named[1] == DEFAULT else "main")
    return Model(name, hub_cache(env) / f"models--{name.replace('/', '--')}", revision)


def hub_cache(env: Environment) -> Path:
    def folder(variable: str) -> Path | None:
        value = env.variables.get(variable, "")
        return env.home / value[2:] if value.startswith("~/") else env.path(variable)

    home = folder("HF_HOME") or (folder("XDG_CACHE_HOME") or env.home / ".cache") / "huggingface"
    return folder("HF_HUB_CACHE") or folder("HUGGINGFACE_HUB_CACHE") or home / "hub"


def require_libraries() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise NotChosen("memdeck was installed without its extra `meaning`.")


def ready_model(env: Environment) -> Model:
    """Raises Unavailable."""
    model = chosen_model(env)
    require_libraries()
    if model.files:
        return model
    if model.revision:
        raise NotDownloaded("`memdeck setup model` downloads the model that finds other wordings.")
    raise Unavailable(f"{model.home} needs {TOKENIZER}, and one of {', '.join(WEIGHTS)}.")
