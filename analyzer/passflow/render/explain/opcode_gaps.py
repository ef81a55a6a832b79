"""Where a new opcode is missing, by pass."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from markupsafe import Markup

from passflow.graph.opcode_gaps import OpcodeGap
from passflow.render.conditions import alternatives
from passflow.render.phrases import Phrases
from passflow.render.terminal import indent
from passflow.report.explain.opcodes import LikeAnswer, main_gaps
from passflow.report.ranked import Ranked
from passflow.report.vocabulary import member_of

_MOST_PASSES = 3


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
        yield from _brief(main_gaps(answer.gaps), fmt)
        return
    for owner, gaps in _by_owner(answer.gaps, fmt):
        yield indent(owner)
        yield from (indent(indent(_gap_line(gap, fmt, len(answer.like) > 1))) for gap in gaps)


def _brief(gaps: Ranked[OpcodeGap], fmt: Phrases) -> Iterator[str]:
    for owner, shown in _by_owner(gaps.items, fmt):
        names = (
            g.name or member_of(g.function) or fmt.say(f"failures.group.{g.kind}") for g in shown
        )
        said = fmt.join(fmt.cited(name, gap.source) for name, gap in zip(names, shown, strict=True))
        yield indent(fmt.say("report.join.label", label=owner, text=said))
    if gaps.more:
        yield indent(fmt.say("explain.top.more", n=gaps.more))


def _by_owner(gaps: Sequence[OpcodeGap], fmt: Phrases) -> list[tuple[Markup, list[OpcodeGap]]]:
    def owner(gap: OpcodeGap) -> Markup:
        passes = fmt.names(gap.passes, most=_MOST_PASSES)
        return fmt.say(f"failures.area.{gap.area}", passes=passes)

    return [(said, list(group)) for said, group in groupby(gaps, owner)]


def _gap_line(gap: OpcodeGap, fmt: Phrases, with_opcodes: bool = False) -> Markup:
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
