"""Each change as one sentence with its place. `diff` and the site's timeline share them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from markupsafe import Markup
from rapidfuzz.distance import Postfix, Prefix

from passflow.graph.diff import Diff, PipelineChange, Size
from passflow.model import Finding
from passflow.render import behaviours, escape
from passflow.render.phrases import Phrases
from passflow.report.diff import changed_behaviours, changes_by_heading
from passflow.report.ranked import Ranked

T = TypeVar("T")

_MOST_NAMED = 4
_MOST_STATES = 2
_LONGEST_VALUE = 50

_VALUES_ARE_PASSES = ("added", "moved", "renamed", "requires", "strategy-added", "strategy-removed")


class DiffSection(NamedTuple):
    key: str
    title: Markup
    lines: list[Markup]
    total: int


def sections(diff: Diff, old: Phrases, new: Phrases, everything: bool = False) -> list[DiffSection]:
    """What there is to say under each heading. Each formatter cites the places of its own tree."""

    def placed(change: PipelineChange) -> Markup:
        said = sentence(change, new)
        if change.side == "old" and change.source:
            return new.aside(said, new.say("diff.phrase.old", place=old.place(change.source)))
        return new.cited(said, change.source)

    def mended(found: Finding) -> Markup:
        return new.aside(found.message, new.say("diff.phrase.old", place=old.place(found.source)))

    def section(key: str, shown: Ranked[T], each: Callable[[T], Markup]) -> DiffSection:
        lines = list(map(each, shown.items))
        if shown.more:
            command = new.code("passflow diff … --all")
            lines.append(new.say("diff.phrase.more", n=shown.more, command=command))
        return DiffSection(key, new.say(f"diff.heading.{key}"), lines, shown.total)

    done = partial(behaviours.sentence, old=old, fmt=new)
    if new.is_plain:  # a sentence with four whole paths would not fit a terminal
        short = Phrases(new.lang, diff.behaviours, plain=True, everything=everything)
        done = partial(behaviours.sentence, old=short, fmt=short)
    found = [
        section("gained", Ranked(diff.violations_gained), new.finding),
        section("mended", Ranked(diff.violations_mended), mended),
        *(section(key, each, placed) for key, each in changes_by_heading(diff, everything).items()),
        section("behaviours", changed_behaviours(diff, everything), done),
        section("unresolved", Ranked(diff.unresolved), new.unresolved),
    ]
    return [each for each in found if each.total]


def sentence(change: PipelineChange, fmt: Phrases) -> Markup:
    kind, before, after = change.kind, change.before, change.after
    is_flow, is_option = kind.startswith("flow"), kind.startswith("option")
    if is_option:
        before, after = _telling_parts(before, after)
    value: Callable[[str], Markup] = fmt.name if kind in _VALUES_ARE_PASSES else fmt.code

    def listed(values: Sequence[str]) -> Markup:
        most = _MOST_STATES if is_flow else _MOST_NAMED
        kept = fmt.clipped(values, most + (len(values) == most + 1))
        return fmt.join(map(fmt.state if is_flow else value, kept.items), more=kept.more)

    if is_option or kind.startswith(("strategy", "stage-")):
        subject = fmt.code(change.subject)
    else:
        subject = fmt.name(change.subject)
    said = fmt.say(
        f"diff.change.{_key(change)}",
        it=subject,
        strategy=fmt.code(change.strategy),
        left=fmt.code(change.from_strategy or change.strategy),
        before=listed(before),
        after=listed(after),
        others=fmt.names(change.others, most=_MOST_NAMED),
        where=fmt.say("diff.phrase.after", name=listed(after))
        if after
        else fmt.say("diff.phrase.first"),
        stop=fmt.names(after[1:]),
        gained=listed(tuple(name for name in after if name not in before)),
        lost=listed(tuple(name for name in before if name not in after)),
        chain=fmt.names(after, "arrow"),
        old_chain=fmt.names(before, "arrow"),
    )
    if is_option and change.others:
        return fmt.say("diff.phrase.read_by", change=said, passes=fmt.names(change.others, most=2))
    return said


def size_sentence(size: Size, fmt: Phrases) -> Markup:
    arches = fmt.join(size.arches)
    said = fmt.say(
        "diff.phrase.count", strategy=fmt.code(size.strategy), n=size.after, arches=arches
    )
    if size.before != size.after:
        said = fmt.say("diff.phrase.was", size=said, n=size.before)
    return (
        fmt.say("diff.phrase.renumbered", size=said, n=size.renumbered) if size.renumbered else said
    )


def _key(change: PipelineChange) -> str:
    before, after = set(change.before), set(change.after)
    match change.kind:
        case "moved" if change.others:
            return "earlier" if change.earlier else "later"
        case "stage-stop" if after:
            return f"stop-{change.after[0]}"
        case "requires" | "platforms":
            return change.kind + (
                "_new" if before < after else "_gone" if after < before else "_both"
            )
        case "arches" if after and not change.others:
            return "arches_none"
        case "sequence" | "arches":
            return change.kind + ("_new" if not before else "_gone" if not after else "")
        case "flow-gained" if change.needed:
            return "flow-gained_needed"
    return change.kind


def _telling_parts(before: tuple[str, ...], after: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Long values, without the list items that both begin or end with."""
    if before and after and max(len(before[0]), len(after[0])) > _LONGEST_VALUE:
        old, new = before[0].split(", "), after[0].split(", ")
        head = Prefix.similarity(old, new)
        tail = Postfix.similarity(old[head:], new[head:])
        before, after = (
            (", ".join(["…"] * bool(head) + items[head : len(items) - tail] + ["…"] * bool(tail)),)
            for items in (old, new)
        )
    return [tuple(escape.clip(value, _LONGEST_VALUE) for value in side) for side in (before, after)]
