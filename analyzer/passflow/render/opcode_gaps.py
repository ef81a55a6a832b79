"""Where a new opcode is missing, by pass. `explain` and `impact` share it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from markupsafe import Markup

from passflow.graph.opcode_gaps import OpcodeGap
from passflow.render.conditions import alternatives
from passflow.render.phrases import Phrases
from passflow.render.terminal import indent
from passflow.report.explain.opcodes import LikeAnswer
from passflow.report.vocabulary import member_of

_MOST_PASSES = 3
_MOST_IN_A_LINE = 4
_MOST_OWNERS = 12
_TOO_MANY = 80
"""With more gaps than this the siblings are no guide, and a sample would be noise."""
_MAIN_AREAS = ("passes", "shared", "back_end")


def like_lines(answer: LikeAnswer, fmt: Phrases, brief: bool = False) -> Iterator[str]:
    """A heading, then each pass with its gaps: a line for each, or if `brief` one for all."""
    new, olds = fmt.state(answer.opcode), alternatives(answer.like, fmt)
    key = "failures.like.title" if answer.gaps else "failures.like.none"
    yield fmt.say(key, n=len(answer.gaps), new=new, olds=olds)
    if answer.siblings:
        counts = (fmt.aside(fmt.state(each.opcode), each.shared) for each in answer.siblings)
        yield indent(fmt.say("failures.like.siblings", counts=fmt.join(counts), new=new))
    if not answer.exists:
        guess = answer.guess and fmt.say("failures.like.guess", name=answer.guess)
        yield indent(fmt.join([fmt.say("failures.like.unknown", new=new), guess], "sentence"))
    if brief:
        yield from _brief(answer.gaps, fmt)
        return
    for owner, gaps in by_owner(answer.gaps, fmt):
        yield indent(owner)
        yield from (indent(indent(gap_line(gap, fmt, len(answer.like) > 1))) for gap in gaps)


def _brief(gaps: Sequence[OpcodeGap], fmt: Phrases) -> Iterator[str]:
    owners = by_owner([gap for gap in gaps if gap.area in _MAIN_AREAS], fmt)
    left = len(gaps)
    if left > _TOO_MANY:
        owners = []
    for owner, own in owners[: _MOST_OWNERS - 2] + owners[_MOST_OWNERS - 2 :][-2:]:
        shown = own[:_MOST_IN_A_LINE]
        left -= len(shown)
        names = (
            g.name or member_of(g.function) or fmt.say(f"failures.group.{g.kind}") for g in shown
        )
        said = fmt.join(fmt.cited(name, gap.source) for name, gap in zip(names, shown, strict=True))
        yield indent(fmt.say("report.join.label", label=owner, text=said))
    if left:
        yield indent(fmt.say("explain.top.more", n=left))


def by_owner(gaps: Sequence[OpcodeGap], fmt: Phrases) -> list[tuple[Markup, list[OpcodeGap]]]:
    def owner(gap: OpcodeGap) -> Markup:
        passes = fmt.names(gap.passes, most=_MOST_PASSES)
        return fmt.say(f"failures.area.{gap.area}", passes=passes)

    return [(said, list(group)) for said, group in groupby(gaps, owner)]


def gap_line(gap: OpcodeGap, fmt: Phrases, with_opcodes: bool = False) -> Markup:
    what = fmt.join(
        [fmt.say(f"failures.group.{gap.kind}"), gap.name and fmt.code(gap.name)], "sentence"
    )
    if gap.function:
        what = fmt.say("failures.like.in", what=what, function=fmt.code(gap.function))
    return fmt.aside(
        what,
        fmt.place(gap.source),
        with_opcodes and fmt.join(map(fmt.state, gap.handles)),
        gap.area in ("shared", "earlier") and fmt.names(gap.passes, most=_MOST_PASSES - 1),
        gap.named_nearby and fmt.say("failures.like.nearby"),
    )
