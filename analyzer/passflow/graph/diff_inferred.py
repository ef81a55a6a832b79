"""Changes to option defaults and to the state that passes hand each other, most telling first."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from msgspec import structs

from passflow.graph.diff_facts import PipelineChange
from passflow.graph.flows import Flow, dependencies
from passflow.graph.schedule import schedule
from passflow.graph.states import state_uses
from passflow.model import Model, Option

OptionReaders = Callable[[Model], Mapping[str, Iterable[str]]]
"""Gives the passes that read each option of a model."""


def option_changes(old: Model, new: Model, option_readers: OptionReaders) -> list[PipelineChange]:
    """Every changed default; of the options that come and go, those that a pass reads."""
    old_readers, new_readers = (
        {key: tuple(found.get(key, ())) for key in model.options}
        for model, found in ((old, option_readers(old)), (new, option_readers(new)))
    )
    earlier = _same_options(old.options, new.options)
    changes = []
    for key, option in new.options.items():
        now, readers = (option.default,), new_readers[key]
        if key not in earlier:
            if readers:
                changes.append(
                    PipelineChange("option-added", key, option.source, after=now, others=readers)
                )
        elif (was := (old.options[earlier[key]].default,)) != now:
            changes.append(
                PipelineChange(
                    "option-default", key, option.source, before=was, after=now, others=readers
                )
            )
    changes += [
        PipelineChange(
            "option-removed", key, o.source, "old", before=(o.default,), others=old_readers[key]
        )
        for key, o in old.options.items()
        if key not in earlier.values() and old_readers[key]
    ]
    return sorted(changes, key=lambda c: (not c.others, c.kind != "option-default"))


def _same_options(old: dict[str, Option], new: dict[str, Option]) -> dict[str, str]:
    """The old key of each option. One whose section was renamed is known by its last part."""
    gone = [key for key in old if key not in new]
    come = [key for key in new if key not in old]
    counts = Counter(map(_leaf, gone)), Counter(map(_leaf, come))
    moved = {_leaf(key): key for key in gone if counts[0][_leaf(key)] == counts[1][_leaf(key)] == 1}
    kept = {key: key for key in new if key in old}
    return kept | {key: moved[_leaf(key)] for key in come if _leaf(key) in moved}


def _leaf(key: str) -> str:
    return key.rpartition(".")[2].lower()


def flow_changes(old: Model, new: Model, arch: str | None) -> list[PipelineChange]:
    """Hand-overs between two passes that begin, end, or end because the two changed places."""
    ranked = []
    for model, other in ((new, old), (old, new)):
        if arch is not None and not (arch in model.arches and arch in other.arches):
            arch = None
        counterpart = _Counterpart(other, arch)
        for found in dependencies(model, arch):
            pair = found.producer, found.consumer
            flows = [flow for flow in found.flows if not counterpart.has(flow)]
            if model is old and not all(name in counterpart.schedule for name in pair):
                continue  # the removal of the pass says it all
            if pair in counterpart.strengths:
                # Fields are renamed all the time. Only a new or lost need is news of this pair.
                is_news = counterpart.strengths[pair] != "needs"
                flows = [flow for flow in flows if flow.needed and is_news]
            if flows:
                change = _flow_change(flows, model is new, counterpart)
                rank = (
                    change.kind != "flow-reversed",
                    not change.needed,
                    model is old,
                    -flows[0].weight,
                )
                ranked.append((rank, change))
    # One change for all the consumers of the same states.
    merged: dict[object, PipelineChange] = {}
    for _, change in sorted(ranked, key=lambda item: item[0]):
        key = change.kind, change.subject, change.before, change.after, change.needed
        first = merged.get(key)
        merged[key] = (
            structs.replace(first, others=first.others + change.others) if first else change
        )
    return list(merged.values())


class _Counterpart:
    """The other model, as far as flows go."""

    def __init__(self, model: Model, arch: str | None) -> None:
        self.schedule = schedule(model)
        self.strengths = {(d.producer, d.consumer): d.strength for d in dependencies(model, arch)}
        self._uses = state_uses(model)

    def shares(self, flow: Flow) -> bool:
        use = self._uses.get(flow.state)
        return use is not None and flow.producer in use.originators and flow.consumer in use.readers

    def has(self, flow: Flow) -> bool:
        """True also where it is not listed, because another writer stands between the two."""
        return self.shares(flow) and self.schedule.precedes(flow.producer, flow.consumer)


def _flow_change(flows: list[Flow], is_gained: bool, counterpart: _Counterpart) -> PipelineChange:
    turned = [] if is_gained else list(filter(counterpart.shares, flows))
    first = (turned or flows)[0]
    states = tuple(flow.state for flow in turned or flows)
    return PipelineChange(
        "flow-gained" if is_gained else "flow-reversed" if turned else "flow-lost",
        first.producer,
        first.read.source,
        "new" if is_gained else "old",
        before=() if is_gained else states,
        after=states if is_gained else (),
        others=(first.consumer,),
        needed=first.needed,
    )
