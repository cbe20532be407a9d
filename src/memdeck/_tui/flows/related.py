"""Get the related facts for a step. The first time that the model would help, offer it."""

import contextlib
from collections.abc import Sequence

from ..._features.meaning.known import NotDownloaded, own_memory
from ..._features.meaning.model import DEFAULT, DEFAULT_MEGABYTES, chosen_model
from ..._features.meaning.offer import note_offered, was_offered
from ..._features.search.related import RelatedIndex
from ..._text.errors import Refusal
from .. import by_meaning
from ..screens.dialogs import Question
from ..shell import Shell
from ..widgets.lines import Line
from .writing import commit


async def related_index(app: Shell, texts: Sequence[str]) -> RelatedIndex | None:
    """None if the user has backed out."""
    snapshot = app.state.snapshot
    index = await by_meaning.index_now(app, texts) if texts else app.state.current_index()
    if not isinstance(index.meaning.gap, NotDownloaded) or was_offered(snapshot.env.state_folder):
        return index
    if all(fact.text in texts for file in own_memory(snapshot.files) for fact in file.document.facts):
        return index
    name = chosen_model(snapshot.env).name
    size = f" ({DEFAULT_MEGABYTES} MB)" if name == DEFAULT else ""
    about = Line("memdeck now looks for this fact in other files. It asks this only once.", "muted")
    answers = [
        Line("No, compare by words. `memdeck setup model` can do it later"),
        Line(f"Download {name}{size} from Hugging Face"),
    ]
    is_wanted = await app.ask(Question(app, "Find other wordings too, with a model on this machine?", about, answers))
    with contextlib.suppress(Refusal):
        await commit(app, app.state.workspace, note_offered(snapshot.env.state_folder))
    if is_wanted:
        by_meaning.download(app)
    if app.state.snapshot is not snapshot:
        raise Refusal("Memory has changed meanwhile, so nothing was done.")
    return None if is_wanted is None else await by_meaning.index_now(app, texts)
