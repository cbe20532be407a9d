"""Keep facts, so that an audit leaves them out until they change."""

from collections.abc import Sequence

from ..._agents.memory import Tier
from ..._core.place import FileFact
from ..._text.display import count, quoted
from ..._text.errors import Refusal
from ..writing.action import Action
from .confirmed import Confirmed


def keep(action: Action, facts: Sequence[FileFact]) -> str:
    confirmed = Confirmed(action.snapshot)
    new = [each for each in facts if each.fact.text not in confirmed]
    if not new:
        raise Refusal("That is kept already.")
    for is_global in {file.tier is Tier.GLOBAL for file, _ in new}:
        texts = [fact.text for file, fact in new if (file.tier is Tier.GLOBAL) == is_global]
        confirmed.add(action.draft, texts, is_global)
    distinct = {fact.key for _, fact in new}
    return f"Confirm {quoted(new[0].fact.text) if len(distinct) == 1 else count(len(distinct), 'fact')}"
