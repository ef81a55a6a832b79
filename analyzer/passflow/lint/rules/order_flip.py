"""Two passes that share written state have changed places."""

from collections.abc import Iterator
from typing import NamedTuple

from passflow.graph.order import chosen_arches, runs_on
from passflow.lint.repairs import is_harmless
from passflow.lint.rule import Context, Rule
from passflow.lint.sequences import out_of_place
from passflow.lint.wording import listed
from passflow.model import Access, Finding, Related, Text
from passflow.model.finding import Edit

_SLIGHTEST = 0.12
"""State that weighs less is touched by so many passes that it links none."""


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
    judged = set()
    for moved in out_of_place(common, was):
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
            if side:
                side.sort(key=lambda other: -shared[other][0].weight)
                yield _finding(context, moved, side, shared[side[0]], is_later)


def _shared(context: Context, first: str, second: str) -> list[_Shared]:
    """The state that one of the two changes and the other touches, the most telling first."""
    found = []
    for use in context.uses.values():
        if use.weight < _SLIGHTEST or use.state.kind == "config":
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
    names, states = listed(others), listed((s.write.state for s in shared), 3)
    _, writer, write, other, touch = shared[0]
    verb = Text("reads", "读取") if touch.mode == "read" else Text("also writes", "也写入")
    first, second = (others[0], moved) if is_later else (moved, others[0])
    return RULE.finding(
        Text(
            f"{moved} now runs {'after' if is_later else 'before'} {names.en}; "
            f"it shares {states.en} with {others[0]}",
            f"{moved} 现在排到了 {names.zh} {'之后' if is_later else '之前'}；"
            f"它与 {others[0]} 共用 {states.zh}",
        ),
        (moved, *others),
        context.entry_place(moved),
        Related.at(write.source, f"{writer} writes {write.state}", f"{writer} 写入 {write.state}"),
        Related.at(touch.source, f"{other} {verb.en} it", f"{other} {verb.zh}它"),
        advice=_advice(context, first, second),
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
