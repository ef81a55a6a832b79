"""Two passes that share written state have changed places."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from passflow.graph.constraints import Constraint, constraints
from passflow.graph.evidence import where_it_acts
from passflow.graph.flows import SLIGHTEST
from passflow.graph.order import arch_groups, chosen_arches, runs_on
from passflow.lint.repairs import is_harmless
from passflow.lint.rule import Context, Rule
from passflow.lint.sequences import out_of_place
from passflow.lint.wording import joined, listed
from passflow.model import Access, Finding, Related, Text
from passflow.model.finding import Edit


class _Shared(NamedTuple):
    weight: float
    writer: str
    write: Access
    other: str
    touch: Access


def check(context: Context) -> Iterator[Finding]:
    if context.base is None:
        return
    model, now = context.model, context.position
    was = {context.renamed.get(name, name): at for name, at in context.base.position.items()}
    common = [name for name in now if name in was]
    strays = out_of_place(common, was)
    fatal = _fatal_flips(context, context.base) if strays else []
    judged = set()
    for moved in strays:
        judged.add(moved)
        arches = [arch for arch in chosen_arches(model) if runs_on(model, moved, arch)]
        shared = {
            other: states
            for other in common
            if other not in judged
            and (now[other] < now[moved]) != (was[other] < was[moved])
            and any(runs_on(model, other, arch) for arch in arches)
            and (states := _shared(context, moved, other))
        }
        for is_later in (True, False):
            side = [other for other in shared if (now[other] < now[moved]) == is_later]
            side.sort(key=lambda other: -shared[other][0].weight)
            pairs = [{moved, other} for other in side]
            if worst := next((c for c in fatal if {c.first, c.second} in pairs), None):
                yield _fatal_finding(context, moved, side, worst, is_later)
            elif side:
                yield _finding(context, moved, side, shared[side[0]], is_later)


def _fatal_flips(context: Context, base: Context) -> list[Constraint]:
    """What `what-if` would have called `breaks` in the base, in today's names."""
    found = []
    for group in arch_groups(base.model):
        for constraint in constraints(base.model, group[0]):
            named = {
                side: context.renamed.get(name, name)
                for side in ("first", "second", "origin")
                if (name := getattr(constraint, side))
            }
            found.append(structs.replace(constraint, **named))
    return [c for c in found if c.breaking and c.is_broken(context.position)]


def _shared(context: Context, first: str, second: str) -> list[_Shared]:
    """The state that one of the two changes and the other touches, the most telling first."""
    found = []
    for use in context.uses.values():
        if use.weight < SLIGHTEST or use.state.kind == "config":
            continue
        changers = use.removers | use.originators
        touching = changers | use.readers
        for writer, other in ((first, second), (second, first)):
            if writer in changers and other in touching:
                weight = use.weight * (1 if other in use.users else 0.5)
                found.append(_Shared(weight, writer, changers[writer], other, touching[other]))
    return sorted(found, key=lambda shared: -shared.weight)


def _finding(
    context: Context, moved: str, others: list[str], shared: list[_Shared], is_later: bool
) -> Finding:
    moves, states = _moves(moved, others, is_later), listed((s.write.state for s in shared), 3)
    _, writer, write, other, touch = shared[0]
    verb = Text("reads", "读取") if touch.mode == "read" else Text("also writes", "也写入")
    first, second = (others[0], moved) if is_later else (moved, others[0])
    return RULE.finding(
        Text(
            f"{moves.en}; it shares {states.en} with {others[0]}",
            f"{moves.zh}；它与 {others[0]} 共用 {states.zh}",
        ),
        (moved, *others),
        context.entry_place(moved),
        Related.at(write.source, f"{writer} writes {write.state}", f"{writer} 写入 {write.state}"),
        Related.at(touch.source, f"{other} {verb.en} it", f"{other} {verb.zh}它"),
        advice=_advice(context, first, second),
    )


def _fatal_finding(
    context: Context, moved: str, others: list[str], broken: Constraint, is_later: bool
) -> Finding:
    first, second, state = broken.first, broken.second, broken.state
    others = sorted(others, key=lambda other: other not in (first, second))
    if broken.cause == "lost":
        harm = Text(f"{second} needs {state} from {first}", f"{second} 需要 {first} 产生的 {state}")
    else:
        verb = Text("removes", "删除") if broken.cause == "removed" else Text("rewrites", "改写")
        harm = Text(
            f"{second} {verb.en} {state} before {first} reads it",
            f"{second} 会在 {first} 读取之前{verb.zh} {state}",
        )
    said = joined((_moves(moved, others, is_later), harm))
    return RULE.finding(
        said,
        (moved, *others),
        context.entry_place(moved),
        *(
            where_it_acts(name, access)
            for name in (first, second)
            for access in _accesses_now(context, name, broken)[:1]
        ),
        advice=Text(
            f"this is likely to break the compile: keep {first} before {second}",
            f"这很可能导致编译出错：请保持 {first} 在 {second} 之前",
        ),
    )


def _accesses_now(context: Context, name: str, broken: Constraint) -> list[Access]:
    """The constraint's places are the base's, and lines may have shifted since."""
    was = broken.first_access if name == broken.first else broken.second_access
    alike = [a for a in context.model.passes[name].accesses if a.state == broken.state]
    return sorted(alike, key=lambda now: (now != was, now.effect != was.effect))


def _moves(moved: str, others: list[str], is_later: bool) -> Text:
    names = listed(others)
    return Text(
        f"{moved} now runs {'after' if is_later else 'before'} {names.en}",
        f"{moved} 现在排到了 {names.zh} {'之后' if is_later else '之前'}",
    )


def _advice(context: Context, first: str, second: str) -> Text:
    check = Text(
        f"check that {first} and {second} still see the state that they expect",
        f"请确认 {first} 和 {second} 看到的状态仍符合预期",
    )
    required = context.model.passes[second].requires
    rule = Edit("requires", second, (*required, first))
    if first in required or not is_harmless(context, (rule,)):
        return check
    return Text(
        f"{check.en}; if the new order matters, declare {first} a prerequisite of {second}",
        f"{check.zh}；如果新的顺序是必需的，请把 {first} 声明为 {second} 的前置依赖",
    )


RULE = Rule(
    "order-flip",
    "warning",
    Text("Passes that share written state changed places", "共用可写状态的 pass 交换了顺序"),
    "Check that each pass still sees the state that it expects, and declare the order as a rule.",
    check,
    reads="bodies",
    needs_base=True,
)
