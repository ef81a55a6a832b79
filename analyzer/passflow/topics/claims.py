"""Claims of the docs that the code contradicts. Where the model has doubts, a claim stands."""

from collections.abc import Callable, Collection, Iterable

from passflow.graph.order import arch_groups, effective_order, strategy_order, timeline
from passflow.graph.unresolved import has_incomplete_strategy
from passflow.model import Message, Model, Place, joined, listed, message
from passflow.model.prose import Claim, ClaimKind, Disagreement, Prose


def disagreements(
    prose: Prose, model: Model, files: Collection[str], passes: Iterable[str] | None = None
) -> list[Disagreement]:
    """Where the docs are wrong about `passes`, or else about any pass that a compile runs.

    `files` are the tree's source files.
    """
    wanted = set(timeline(model)).intersection(model.passes if passes is None else passes)
    claims = (claim for claim in prose.claims if claim.subject in wanted)
    judged = (
        _file(claim, model, files) if claim.kind == "file" else _JUDGES[claim.kind](claim, model)
        for claim in claims
    )
    return list(dict.fromkeys(filter(None, judged)))


def _order(claim: Claim, model: Model) -> Disagreement | None:
    first, second = claim.value, claim.subject
    if claim.kind == "before":
        first, second = second, first
    firsts, seconds = _runs(model, first), _runs(model, second)
    if not firsts or not seconds or min(firsts) < max(seconds) or has_incomplete_strategy(model):
        return None
    return _wrong(
        claim,
        message("topics.docs.order", first=first, second=second),
        firsts[min(firsts)],
        claim.value,
    )


def _rule(claim: Claim, model: Model) -> Disagreement | None:
    found = model.passes[claim.subject]
    if claim.value in found.requires or model.unresolved:
        return None
    return _order(claim, model) or _wrong(
        claim,
        message("topics.docs.rule", name=claim.subject, other=claim.value),
        found.requires_source or found.source,
        claim.value,
    )


def _stage(claim: Claim, model: Model) -> Disagreement | None:
    found, said = model.passes[claim.subject], claim.value.replace(" ", "/")
    if found.stage is None or found.stage in claim.value.split():
        return None
    return _wrong(
        claim,
        message("topics.docs.stage", name=claim.subject, said=said, stage=found.stage),
        found.source,
    )


def _file(claim: Claim, model: Model, files: Collection[str]) -> Disagreement | None:
    if any(f"/{file}".endswith(f"/{claim.value}") for file in files):
        return None
    return _wrong(
        claim,
        message("topics.docs.file", name=claim.subject, file=claim.value),
        model.passes[claim.subject].source,
    )


def _folder(claim: Claim, model: Model) -> Disagreement | None:
    found = model.passes[claim.subject]
    if not found.class_name or f"/{claim.value}/" in f"/{found.source.file}":
        return None
    folder = found.source.file.rpartition("/")[0]
    return _wrong(
        claim,
        message("topics.docs.folder", name=claim.subject, said=claim.value, folder=folder),
        found.source,
    )


def _index(claim: Claim, model: Model) -> Disagreement | None:
    arches: dict[int, list[str]] = {}
    for group in arch_groups(model):
        for strategy in strategy_order(model):
            for slot in effective_order(model, strategy, group[0]):
                if slot.name == claim.subject:
                    arches.setdefault(slot.index, []).extend(group)
    if not arches or int(claim.value) in arches or has_incomplete_strategy(model):
        return None
    is_same = [set(on) for on in arches.values()] == [set(model.arches)]
    key = "topics.docs.index_everywhere" if is_same else "topics.docs.index_on"
    indices = [message(key, index=f"{i:02d}", arches=joined(on)) for i, on in arches.items()]
    folder, runs = f"Pass_{claim.value}_{claim.subject}", _runs(model, claim.subject)
    return _wrong(
        claim,
        message("topics.docs.index", folder=folder, indices=listed(indices)),
        runs[min(runs)],
    )


def _stop(claim: Claim, model: Model) -> Disagreement | None:
    name = claim.subject
    for stop in model.stage_stops:
        if stop.identifier == name and stop.before:
            return _wrong(
                claim,
                message("topics.docs.stop", name=name, stage=stop.stage),
                stop.source,
            )
    return None


_JUDGES: dict[ClaimKind, Callable[[Claim, Model], Disagreement | None]] = {
    "after": _order,
    "before": _order,
    "requires": _rule,
    "stage": _stage,
    "folder": _folder,
    "index": _index,
    "stop": _stop,
}


def _wrong(claim: Claim, text: Message, code: Place, *others: str) -> Disagreement:
    return Disagreement(text, claim.source, code, (claim.subject, *others), claim.kind)


def _runs(model: Model, name: str) -> dict[int, Place]:
    """Each entry of a pass in one compile, under its position."""
    entries = (e for strategy in strategy_order(model) for e in model.strategies[strategy].entries)
    return {at: entry.source for at, entry in enumerate(entries) if entry.name == name}
