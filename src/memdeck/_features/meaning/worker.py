"""The process that downloads a model or runs it, so that its libraries and their memory never enter memdeck's own.

It reads one request as JSON, and prints a line of JSON for each result. If it fails, its last line has the error.
"""

import hashlib
import json
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..._compare.vectors import packed

_MOST_TOKENS = 128
_PUNCTUATION = re.compile(r"""['’][a-z]{1,2}\b|[,;:"?!](?= |$)""")  # Its tokens are no sign of a strange text.


def _say(**result: object) -> None:
    print(json.dumps(result), flush=True)


def _is_intact(path: Path, digests: Mapping[str, str]) -> bool:
    expected = [digest for name, digest in digests.items() if Path(name).name == path.name]
    return not expected or [hashlib.sha256(path.read_bytes()).hexdigest()] == expected


def embed(files: Sequence[str], digests: Mapping[str, str], texts: Sequence[str]) -> None:
    import numpy
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    for path in map(Path, files):
        if not _is_intact(path, digests):
            raise ValueError(f"{path.name} is damaged")
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(files[1], options, providers=["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(files[0]).compile()
    # One at a time: in a batch, a quantised model's vector for a text depends on the other texts.
    for text in texts:
        ids = numpy.array([tokenizer.encode(text, padding=None, truncation=Truncation(_MOST_TOKENS)).ids], "int64")
        known = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        [states] = session.run(None, {each.name: known[each.name] for each in session.get_inputs()})[0]
        plain = _PUNCTUATION.sub("", text)
        tokens = len(tokenizer.encode(plain, add_special_tokens=False, padding=None, truncation=None))
        _say(vector=packed(numpy.atleast_2d(states).mean(axis=0).tolist(), tokens, len(text.split())).hex())


def download(
    name: str, revision: str, cache: str, wanted: Sequence[Sequence[str]], digests: Mapping[str, str], again: bool
) -> None:
    """Of each list in `wanted`, the first file that the model has."""
    from huggingface_hub import HfApi
    from huggingface_hub.utils.tqdm import tqdm

    class Progress(tqdm):  # type: ignore[misc]
        done = 0.0

        def update(self, n: float | None = 1) -> None:
            self.done += n or 0
            _say(done=self.done, total=self.total or 0)

    hub = HfApi(token=False)
    present = digests or [file.rfilename for file in hub.model_info(name, revision=revision).siblings or ()]
    chosen = [next((file for file in files if file in present), "") for files in wanted]
    if "" in chosen:
        raise ValueError(f"it has no {' or '.join(wanted[chosen.index('')])}")
    for file in chosen:
        hub.hf_hub_download(name, file, revision=revision, cache_dir=cache, force_download=again, tqdm_class=Progress)


def main() -> int:
    request: dict[str, Any] = json.load(sys.stdin)
    try:
        (embed if sys.argv[1] == "embed" else download)(**request)
    except BrokenPipeError:
        return 1
    except Exception as error:  # Each library has errors of its own, and some hide the cause behind advice.
        while error.__cause__ and isinstance(error.__cause__, Exception):
            error = error.__cause__
        _say(error=str(error).strip().partition("\n")[0] or type(error).__name__)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
