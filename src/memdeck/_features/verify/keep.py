"""Keep facts, so that neither a verdict nor the audit brings them up until they change."""

from collections.abc import Sequence

from ..._agents.memory import Tier
from ..._core.place import FileFact
from ..._text.display import count, quoted
from ..._text.errors import Refusal
from ..writing.action import Action
from .standing import verdicts_of


def keep(action: Action, facts: Sequence[FileFact]) -> str:
    verdicts = verdicts_of(action.snapshot)
    new = [each for each in facts if not verdicts.is_kept(each)]
    if not new:
        raise Refusal("That is kept already.")
    for is_global in {file.tier is Tier.GLOBAL for file, _ in new}:
        texts = [fact.text for file, fact in new if (file.tier is Tier.GLOBAL) == is_global]
        verdicts.confirmed.add(action.draft, texts, is_global, verdicts.stored.last_ns)
    distinct = {fact.key for _, fact in new}
    return f"Keep {quoted(new[0].fact.text) if len(distinct) == 1 else count(len(distinct), 'fact')}"
