"""Deleting for good: what leaves memdeck's own state with a fact, and what still holds it afterwards."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ..._compare.words import words
from ..._core.baselines import Baselines
from ..._core.offers import IMPORTS
from ..._core.projects import Projects
from ..._core.snapshot import Snapshot
from ..._core.store.commit import RESCUED
from ..._core.store.history import Record, read_history
from ..._disk.draft import Draft
from ..._disk.plan import Erased, File, Plan, Purpose
from ..._disk.repository import repository_root
from ..._disk.view import Disk
from ..._markdown.document import is_markdown, parse
from ..._markdown.matching import code_key, same_key
from ..._markdown.splice import without
from ..._system.environment import real
from ..._text.display import count, first_few
from ..._text.encoding import decode, split_lines
from ..checks import team_settings
from ..checks.dismissals import DISMISSED
from ..edit import unsaved
from ..forgotten.stored import ForgottenList
from ..meaning import cache
from ..origins.chat_cache import OLD_CACHE
from ..verify.confirmed import CONFIRMED
from ..verify.stored import VERDICTS
from .earlier_wordings import Rewrite, earlier_wordings, is_reworded
from .history_rewriting import Rewriting
from .scrubbing import Scrubber
from .traces import Traces
from .unwanted import Unwanted

_LINES_NAMED = 10
_LOGS_NAMED = 20
_WORDS_OF_A_LABEL = 3
_NOT_FOUND = (
    "These exact words are in none of the agents' transcripts, logs and copies. "
    "To look for a part of them, such as a password, run `memdeck traces` with that part."
)


def with_erasure(plan: Plan, facts: Sequence[str], snapshot: Snapshot) -> Plan:
    """`plan` without undo, taking the facts out of all of memdeck's state too, in every project."""
    state = snapshot.env.state_folder
    baselines, texts = Baselines(state, Disk.of(snapshot.env)), _Afterwards(plan, snapshot.disk)
    records, unreadable = read_history(state)
    unwanted = _with_earlier_wordings(facts, records, baselines, snapshot, texts)
    scrubber, draft = Scrubber(unwanted), Draft(baselines.disk)
    watched = _clear_baselines(draft, plan, baselines, unwanted, texts)
    ForgottenList(state, baselines.disk).drop(draft, None, scrubber.unlists)
    plan = _without_offers(plan, draft, state / IMPORTS, scrubber)
    for name in (CONFIRMED, DISMISSED, VERDICTS):
        _clear_files(draft, state / name, scrubber)
    copies = [*_clear_files(draft, state / RESCUED, scrubber), *_clear_unsaved(draft, state, scrubber)]
    plan = plan._replace(steps=(*plan.steps, *draft.steps), is_recorded=False)
    texts, exported = _Afterwards(plan, snapshot.disk), list(_exported(records))
    erased, records = Rewriting(baselines.following(plan).steps, scrubber, texts.text).of(records)
    erased += [Erased(path, f"the unreadable {path}") for path in unreadable if _may_hold(path, unwanted)]
    kept_copies = (path for name in (RESCUED, unsaved.UNSAVED) for path in baselines.disk.files_below(state / name))
    places = [
        *_memory_files(snapshot, unwanted),
        snapshot.top / team_settings.NAME,
        *watched,
        *kept_copies,
        *exported,
    ]
    in_logs = _logs(snapshot, {*places, *texts.planned}, unwanted)
    plan = plan._replace(all_clear="" if in_logs else _NOT_FOUND)
    remains = [
        *(f"It goes from {path} too." for path in copies),
        *_holding(places, unwanted, texts),
        *_mentioning(records, unwanted),
        *in_logs,
    ]
    if any(repository_root(path.parent) for path in plan.memory_paths):
        remains.append("Your git history may still hold it.")
    is_known = plan.steps or erased or cache.has_any(state, list(map(same_key, facts)))
    caches = [*_without_vectors(snapshot, unwanted, texts), Erased(state / OLD_CACHE, "hashes")] if is_known else ()
    return plan._replace(erased=tuple(erased), caches=tuple(caches), remains=tuple(remains))


class _Afterwards:
    """Files as they will be once the plan is carried out."""

    def __init__(self, plan: Plan, disk: Disk) -> None:
        self.planned: Mapping[Path, object] = {step.path: step.after for step in plan.steps}
        self._disk = disk

    def text(self, path: Path) -> str:
        content = self._disk.read(path)
        if content.path not in self.planned:
            return content.text
        after = self.planned[content.path]
        return decode(after.data)[0] if isinstance(after, File) else ""


def _with_earlier_wordings(
    facts: Sequence[str], records: Sequence[Record], baselines: Baselines, snapshot: Snapshot, texts: _Afterwards
) -> Unwanted:
    """The facts as they read now and before, but for a wording that memory still has: that is a fact of its own."""
    facts = [text for text in facts if not _is_label(text)] or facts
    earlier = earlier_wordings(facts, list(_rewrites(records, baselines)))
    documents = [file.dialect.parse(texts.text(file.source)) for file in snapshot.files] if earlier else []
    gone = [
        text
        for text in earlier
        if not any(key(text) in document.by_key for document in documents for key in (same_key, code_key))
    ]
    unwanted = Unwanted([*facts, *gone])
    for record in records:
        for _, text in record.texts():
            unwanted.learn_from(text)
    return unwanted


def _without_vectors(snapshot: Snapshot, unwanted: Unwanted, texts: _Afterwards) -> Iterator[Erased]:
    """Only the facts that this project's memory will still have keep theirs. The rest are made again when needed."""
    facts = (fact for file in snapshot.files for fact in file.dialect.parse(texts.text(file.source)).facts)
    gone = set(map(same_key, unwanted.texts))
    return cache.keeping_only(snapshot.env.state_folder, (fact.key for fact in facts if fact.key not in gone))


def _is_label(text: str) -> bool:
    """Such as `**Why:**`, which other facts stand under too."""
    found = words(text)
    return text.rstrip("*_").endswith((":", "：")) and len(found) <= _WORDS_OF_A_LABEL and "".join(found).isalpha()


def _rewrites(records: Sequence[Record], baselines: Baselines) -> Iterator[Rewrite]:
    """Each action, and what happened to its files until memdeck next saw them. The latest first."""
    later: dict[Path, str] = {}

    def since(path: Path, text: str) -> Rewrite:
        return Rewrite([(path, text)], [(path, later.get(path, baselines.disk.read(path).text))], is_ours=False)

    yield from (since(seen.path, seen.text) for seen in baselines.every())
    for record in records:
        diffs = record.plan.diffs(Purpose.MEMORY, Purpose.BOOKKEEPING)
        yield from (since(path, new or "") for path, _, new in diffs)
        yield Rewrite([(d.path, d.old or "") for d in diffs], [(d.path, d.new or "") for d in diffs], is_ours=True)
        later |= {path: old or "" for path, old, _ in diffs}
        # What an agent had reworded unasked is in the baseline that this action replaced.
        for step in record.plan.steps:
            if isinstance(step.before, File) and (baseline := Baselines.opened(step.path, step.before.data)):
                yield since(baseline[1].path, baseline[1].text)


def _clear_baselines(
    draft: Draft, plan: Plan, baselines: Baselines, unwanted: Unwanted, texts: _Afterwards
) -> list[Path]:
    """Gives the files that they are of. A line that its file still has stays, or it would show up as new."""
    watched = []
    followed = baselines.after(plan)
    for seen in baselines.every():
        text = followed.get(seen.path, seen.text)
        if text is None:
            continue
        watched.append(seen.path)
        if unwanted.are_in(seen.path, text):
            document, present = parse(text), set(split_lines(texts.text(seen.path)))
            doomed = []
            for block in document.blocks:
                lines = document.lines[block.start : block.end]
                if not present.issuperset(lines) and unwanted.are_in(seen.path, "".join(lines).lstrip(" \t")):
                    doomed.append(block._replace(stop=block.end))
            if doomed:
                baselines.set(draft, seen.path, without(document.lines, doomed))
    return watched


def _clear_files(draft: Draft, folder: Path, scrubber: Scrubber) -> list[Path]:
    """Gives those that change."""
    changed = []
    for content in map(draft.disk.read, draft.disk.files_below(folder)):
        if (text := scrubber.text(content.path, content.text)) != content.text:
            if text.strip():
                draft.write_bytes(content.path, content.encoding.encode(text), Purpose.OWN)
            else:
                draft.remove(content.path, Purpose.OWN)
            changed.append(content.path)
    return changed


def _without_offers(plan: Plan, draft: Draft, folder: Path, scrubber: Scrubber) -> Plan:
    """The plan may write one of these files already, and a file has one step."""
    own = [step for step in plan.steps if step.path.parent == real(folder)]
    _clear_files(draft, folder, scrubber)
    for path, _, after, _ in own:
        text = scrubber.text(path, after.data.decode()) if isinstance(after, File) else ""
        draft.write(path, text or None, Purpose.OWN)
    return plan._replace(steps=tuple(step for step in plan.steps if step not in own))


def _exported(records: Sequence[Record]) -> Iterator[Path]:
    steps = (step for record in records for step in record.plan.steps)
    return (step.path for step in steps if step.purpose is Purpose.BOOKKEEPING and is_markdown(step.path))


def _clear_unsaved(draft: Draft, state: Path, scrubber: Scrubber) -> Iterator[Path]:
    for path, typed in unsaved.kept(state):
        original, text = (scrubber.text(typed.path, each) for each in (typed.original, typed.text))
        if typed.subject is unsaved.Subject.FACT and not original.strip() and is_reworded(typed.text, typed.original):
            text = ""
        if (original, text) != (typed.original, typed.text):
            if text.strip():
                draft.write_bytes(path, unsaved.packed(typed._replace(original=original, text=text)), Purpose.OWN)
            else:
                draft.remove(path, Purpose.OWN)
            yield path


def _may_hold(record: Path, unwanted: Unwanted) -> bool:
    return unwanted.are_in(record, record.read_bytes().decode("utf-8", "replace"))


def _mentioning(records: Iterable[Record], unwanted: Unwanted) -> list[str]:
    names = [record.name for record in records if any(unwanted.are_mentioned(text) for _, text in record.texts())]
    return [f"Still within other facts, in {count(len(names), 'history record')}: {first_few(names)}"] if names else []


def _memory_files(snapshot: Snapshot, unwanted: Unwanted) -> Iterator[Path]:
    """This project's, with what waits in its inboxes, and those of other projects that may mention the facts."""
    projects = Projects(snapshot)
    for each in (snapshot, *map(projects.open, projects.mentioning(*unwanted.secrets, *unwanted.texts))):
        for agent in each.agents:
            yield from (file.content.path for file in agent.files)
            for proposal in each.proposals(agent):
                yield from (proposal.path, *(content.path for content in proposal.attachments))


def _logs(snapshot: Snapshot, judged: Collection[Path], unwanted: Unwanted) -> list[str]:
    """The agents' transcripts, logs and copies."""
    traces = Traces(snapshot, [*unwanted.secrets, *unwanted.texts])
    found = [path for path in traces.with_the_agents() if real(path) not in judged]
    lines = [f"Still in {path}, which memdeck never edits" for path in found[:_LOGS_NAMED]]
    if len(found) > _LOGS_NAMED:
        lines.append(f"And in {len(found) - _LOGS_NAMED:,} more such files. `memdeck traces` lists them all.")
    return [*lines, *traces.gaps()]


def _holding(paths: Sequence[Path], unwanted: Unwanted, texts: _Afterwards) -> Iterator[str]:
    for path in dict.fromkeys(paths):
        text = texts.text(path)
        if unwanted.are_mentioned(text):
            lines = [str(number) for number, line in enumerate(split_lines(text), 1) if unwanted.are_mentioned(line)]
            yield f"Still in {path}:{first_few(lines, _LINES_NAMED)}" if lines else f"Still in {path}"
