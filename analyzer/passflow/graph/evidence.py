"""The reasons for a verdict on an order, each with its places."""

from collections.abc import Sequence
from typing import Literal

from msgspec import structs

from passflow.graph.check import BROKEN_RULE
from passflow.graph.conflicts import Conflict
from passflow.graph.faults import Fault, PassLine
from passflow.model import Access, Fact, Finding, Message, Model, Related, Stage, message
from passflow.model.flow import Refusal, Rewrite

Verdict = Literal["breaks", "risky", "safe"]
VERDICTS: tuple[Verdict, ...] = ("breaks", "risky", "safe")


class Evidence(Fact, frozen=True):
    """One reason. With the verdict `safe`, it says what that verdict rests on."""

    verdict: Verdict
    kind: Literal["declared", "inferred"]
    message: Message
    passes: tuple[str, ...]
    """Where two passes should keep their order, they come first, in that order."""
    places: tuple[Related, ...]
    states: tuple[str, ...] = ()
    arches: tuple[str, ...] = ()
    """Empty where it holds for every architecture that was judged."""
    refused_in: str | None = None
    """The pass whose requirement is not met. The first place is the line that has it."""
    refusal: str | None = None
    """The message at that line, in the tree's own words."""


def of_violation(found: Finding, is_moot: bool = False) -> Evidence:
    places = (Related.at(found.source, message("what_if.place.entry")), *found.related)
    return _of_rule(found.message, found.passes, places, is_moot)


def of_sequence(model: Model, subject: str, before: str, name: str, is_moot: bool) -> Evidence:
    rules = model.passes[subject]
    return _of_rule(
        message("what_if.reason.sequence", name=name, before=before, subject=subject),
        tuple(dict.fromkeys((subject, name, before))),
        (Related.at(rules.sequence_source or rules.source, BROKEN_RULE),),
        is_moot,
    )


def _of_rule(
    said: Message, passes: tuple[str, ...], places: tuple[Related, ...], is_moot: bool
) -> Evidence:
    """A rule is moot if it is broken only as to passes that do nothing by default."""
    if is_moot:
        said = message("what_if.reason.moot", text=said)
    return Evidence("safe" if is_moot else "risky", "declared", said, passes, places)


def of_fault(fault: Fault, verdict: Verdict, provider_runs: bool) -> Evidence:
    site, name = fault.site, fault.run.name
    provider, culprit = (act.name if act else "" for act in (fault.provider, fault.culprit))
    key: str = fault.cause
    if key == "unset" and fault.provider:
        written = fault.provider.site
        if isinstance(written, Access) and (written.kind == "opcode" or written.values):
            key = "unmade" if written.kind == "opcode" else "unreached"
        if isinstance(site, Access) and not fault.certain:
            key = "read"
    said = message(
        f"what_if.fault.{key}",
        name=name,
        state=_spelled(fault.state),
        provider=provider,
        culprit=culprit,
        value=_constant(fault.provider),
        when=message("what_if.when.later" if provider_runs else "what_if.when.never"),
    )
    if verdict == "risky" and key != "read":
        said = message(f"what_if.doubt.{'adds' if fault.is_partial else 'mended'}", text=said)
    if provider and culprit and fault.cause != "removed":
        passes = (culprit, provider, name)
    else:
        passes = (name, culprit, provider) if culprit else (provider, name, "")
    acts = (_place(act) for act in (fault.culprit, fault.provider) if act)
    return Evidence(
        verdict,
        "inferred",
        said,
        tuple(dict.fromkeys(filter(None, passes))),
        (Related.at(site.source, _demand(fault)), *acts),
        (fault.state,),
        refused_in=name if isinstance(site, Refusal) or _crashes(fault) else None,
        refusal=(site.message or None) if isinstance(site, Refusal) else None,
    )


def unsettled(found: Evidence, fault: Fault, remedy: PassLine, is_early: bool) -> Evidence:
    """The reason for a fault, told of the pass that mends it if it follows the culprit in time."""
    name, needy = remedy.name, fault.run.name
    culprit = fault.culprit.name if fault.culprit else ""
    said = message(
        f"what_if.remedy.{'early' if is_early else 'late'}",
        text=found.message,
        name=name,
        other=culprit if is_early else needy,
    )
    passes = (culprit, name, needy) if is_early else (name, needy, culprit)
    return structs.replace(
        found, message=said, passes=passes, places=(*found.places, _place(remedy))
    )


def _crashes(fault: Fault) -> bool:
    is_taken = isinstance(fault.site, Access) and fault.site.dereferenced
    return is_taken and fault.certain and fault.cause != "orphaned"


def _demand(fault: Fault) -> Message:
    site, name = fault.site, fault.run.name
    if isinstance(site, Access):
        key = "crashes" if _crashes(fault) else site.effect
        return message(f"what_if.place.{key}", name=name, state=_spelled(site.state))
    said = message("what_if.place.refuses", name=name)
    if site.check:
        said = message("what_if.place.check", name=name, check=site.check)
    words = site.message.strip()
    return message("what_if.place.words", text=said, words=words) if words else said


def _constant(act: PassLine | None) -> str:
    return "/".join(act.site.values) if act and isinstance(act.site, Access) else ""


def _place(act: PassLine) -> Related:
    site = act.site
    key: str
    if isinstance(site, Rewrite):
        key, state = site.action, site.opcode
    else:
        makes = site.kind == "opcode" and site.effect == "originate"
        key, state = "makes" if makes else site.effect, site.state
    said = message(f"what_if.place.{key}", name=act.name, state=_spelled(state))
    return Related.at(site.source, said)


def _spelled(state: str) -> str:
    return state.removeprefix("Opcode::")


def of_conflicts(before: str, after: str, shared: Sequence[Conflict]) -> Evidence:
    """The most telling conflict of a pair speaks for them all."""
    top = shared[0]
    said = message(
        f"what_if.conflict.{top.kind}",
        writer=top.writer.name,
        other=top.other.name,
        state=_spelled(top.state),
    )
    states = tuple(dict.fromkeys(each.state for each in shared))
    places = _place(top.writer), _place(top.other)
    return Evidence("risky", "inferred", said, (before, after), places, states)


def of_stages(model: Model, stages: dict[str, Stage]) -> Evidence:
    """`stages` has the pass that would run too late, then the one of a later stage."""
    name, other = stages
    places = (
        Related.at(model.passes[p].source, message("what_if.place.stage", name=p, stage=stage))
        for p, stage in stages.items()
    )
    said = message("what_if.reason.stage", name=name, other=other)
    return Evidence("risky", "inferred", said, (name, other), tuple(places))


def of_absence(model: Model, name: str, for_back_end: Access | None) -> Evidence:
    """`for_back_end` is a write of the pass that code generation reads."""
    if for_back_end is None or (read := model.states[for_back_end.state].back_end) is None:
        return of_pass(model, name, "risky", message("what_if.reason.absent", name=name))
    state = _spelled(for_back_end.state)
    places = (
        _place(PassLine(name, for_back_end)),
        Related.at(read, message("what_if.place.back_end")),
    )
    said = message("what_if.reason.back_end", name=name, state=state)
    return Evidence("risky", "inferred", said, (name,), places)


def of_pass(model: Model, name: str, verdict: Verdict, said: Message) -> Evidence:
    found = model.passes[name]
    place = Related.at(found.entry_point or found.source, message("what_if.place.work"))
    return Evidence(verdict, "inferred", said, (name,), (place,))
