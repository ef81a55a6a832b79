"""The reasons against an order, each with its places and in both languages."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from passflow.graph.check import BROKEN_RULE
from passflow.graph.constraints import Constraint
from passflow.graph.schedule import Occurrence, Schedule
from passflow.graph.states import is_direct
from passflow.model import STAGES, Access, Fact, Finding, Message, Model, Related, Text

Verdict = Literal["breaks", "risky", "safe"]

_DOES = {
    "originate": Text("sets it", "在此设置"),
    "copy": Text("copies it", "在此复制"),
    "remove": Text("removes it", "在此删除"),
    "use": Text("reads it", "在此读取"),
    "test": Text("tests for it", "在此判断"),
}


class Evidence(Fact, frozen=True):
    """One reason against an order."""

    verdict: Verdict
    kind: Literal["declared", "inferred"]
    message: Message
    passes: tuple[str, ...]
    places: tuple[Related, ...]
    states: tuple[str, ...] = ()
    arches: tuple[str, ...] = ()
    """Empty where it holds for every architecture that was judged."""


def where_it_acts(name: str, access: Access) -> Related:
    does = _DOES[access.effect]
    return Related.at(access.source, f"{name} {does.en}", f"{name} {does.zh}")


def _quoted(said: Text) -> Message:
    return Message("common.form.quote", (("en", said.en), ("zh", said.zh)))


def of_violation(found: Finding) -> Evidence:
    places = (Related.at(found.source, "the entry", "策略条目"), *found.related)
    return Evidence("risky", "declared", found.message, found.passes, places)


def of_link(model: Model, subject: str, before: str, name: str) -> Evidence:
    rules = model.passes[subject]
    rule = Related.at(rules.sequence_source or rules.source, BROKEN_RULE)
    return Evidence(
        "risky",
        "declared",
        _quoted(
            Text(
                f"{name} would not directly follow {before}, "
                f"as the sequence rule of {subject} wants",
                f"{name} 将不再紧跟在 {before} 之后，违反 {subject} 的连续顺序规则",
            )
        ),
        tuple(dict.fromkeys((subject, name, before))),
        (rule,),
    )


def of_constraints(broken: Sequence[Constraint], position: Mapping[str, int]) -> Evidence:
    """The strongest of one pair's broken constraints speaks for them all."""
    top = broken[0]
    first, second, state = top.first, top.second, top.state
    if top.cause == "lost":
        when = Text("would not run", "将不会执行")
        if first in position:
            when = Text("would run after it", "将排在它之后")
        verb = Text("needs", "需要") if top.breaking else Text("uses", "用到")
        said = Text(
            f"{second} {verb.en} {state} from {first}, which {when.en}",
            f"{second} {verb.zh} {first} 产生的 {state}，但 {first} {when.zh}",
        )
    elif top.cause == "shared":
        said = Text(
            f"{first} and {second} share {state}, and would change places",
            f"{first} 与 {second} 共用 {state}，两者的先后顺序将颠倒",
        )
    else:
        verb = Text("remove", "删除") if top.cause == "removed" else Text("rewrite", "改写")
        said = Text(
            f"{second} would {verb.en} {state} before {first} reads it",
            f"{second} 会在 {first} 读取之前{verb.zh} {state}",
        )
    places = where_it_acts(first, top.first_access), where_it_acts(second, top.second_access)
    states = tuple(dict.fromkeys(constraint.state for constraint in broken))
    verdict: Verdict = "breaks" if top.breaking else "risky"
    return Evidence(verdict, "inferred", _quoted(said), (first, second), places, states)


def of_crossed_stages(model: Model, own: Schedule, order: Schedule) -> Iterator[Evidence]:
    """The first pass that would newly come after one of a later stage."""
    was = own.position
    rank = {run: STAGES.index(s) for run in own if (s := model.passes[run.name].stage) is not None}
    latest: dict[int, Occurrence] = {}
    for name in filter(rank.__contains__, order):
        for stage, other in latest.items():
            if stage > rank[name] and was[other] > was[name]:
                pair = (name, other)
                yield Evidence(
                    "risky",
                    "declared",
                    _quoted(
                        Text(
                            f"{name.name} would run after {other.name}, "
                            "which belongs to a later stage",
                            f"{name.name} 将排在 {other.name} 之后，而后者属于更靠后的阶段",
                        )
                    ),
                    (name.name, other.name),
                    tuple(Related.at(model.passes[p.name].source, STAGES[rank[p]]) for p in pair),
                )
                return
        latest[rank[name]] = name


def of_absence(model: Model, name: str) -> Evidence:
    found = model.passes[name]
    makes_state = any(is_direct(a) and a.effect == "originate" for a in found.accesses)
    return Evidence(
        "risky",
        "inferred" if makes_state else "declared",
        _quoted(
            Text(
                f"{name} would not run, and code generation or performance may rely on its work",
                f"{name} 将不会执行，而代码生成或性能可能依赖它的结果",
            )
        ),
        (name,),
        (Related.at(found.entry_point or found.source, "its work", "它的实现"),),
    )


def of_newcomer(model: Model, name: str) -> Evidence:
    return Evidence(
        "risky",
        "declared",
        _quoted(
            Text(
                f"{name} does not run in the tree's own order, so nothing shows where it is safe",
                f"{name} 在现有顺序中不执行，无从判断放在哪里安全",
            )
        ),
        (name,),
        (Related.at(model.passes[name].source, "the pass", "它的定义"),),
    )
