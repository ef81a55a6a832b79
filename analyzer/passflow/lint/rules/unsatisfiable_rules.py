"""Rules that no order can meet. Plain Python: this is on the fast path."""

from collections import deque
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from passflow.graph.edges import Edge, declared_edges
from passflow.lint.repairs import smallest
from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Model, Related, Text
from passflow.model.finding import Edit, Repair


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    for name, found in model.passes.items():
        if found.sequence and found.sequence[0] != name:
            yield RULE.finding(
                Text(
                    f"the sequence rule of {name} starts with {found.sequence[0]}, "
                    f"but it is matched from {name} on",
                    f"{name} 的连续顺序规则以 {found.sequence[0]} 开头，而匹配总是从 {name} 开始",
                ),
                (name, found.sequence[0]),
                found.sequence_source or found.source,
                advice=Text(f"start the rule with {name}", f"让规则以 {name} 开头"),
            )
    # Upstream counts a pass as seen before it looks at its prerequisites.
    edges = [edge for edge in declared_edges(model) if edge.before != edge.after]
    yield from _forks(edges)
    while cycle := _cycle(edges):
        yield _circular(cycle)
        edges = [edge for edge in edges if edge not in cycle]
    yield from _wedged(model, edges)


def _cycle(edges: list[Edge]) -> list[Edge]:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for edge in edges:
        sorter.add(edge.after, edge.before)
    try:
        sorter.prepare()
    except CycleError as error:
        links = {(edge.before, edge.after): edge for edge in reversed(edges)}
        found = [links[pair] for pair in pairwise(error.args[1])]
        cycle = min(([e, *_path(edges, e.after, e.before)] for e in found), key=len)
        first = cycle.index(max(cycle, key=lambda edge: edge.source))
        return cycle[first:] + cycle[:first]
    return []


def _path(edges: list[Edge], start: str, goal: str) -> list[Edge]:
    """A shortest chain of rules from `start` to `goal`; empty if there is none."""
    onward: dict[str, list[Edge]] = {}
    for edge in edges:
        onward.setdefault(edge.before, []).append(edge)
    paths, pending = {start: list[Edge]()}, deque([start])
    while pending and goal not in paths:
        name = pending.popleft()
        for edge in onward.get(name, ()):
            if edge.after not in paths:
                paths[edge.after] = [*paths[name], edge]
                pending.append(edge.after)
    return paths.get(goal, [])


def _circular(cycle: list[Edge]) -> Finding:
    chain = " -> ".join((cycle[0].before, *(edge.after for edge in cycle)))
    return _finding(
        Text(
            f"no order can meet these rules, which form a cycle: {chain}",
            f"这些规则构成环，任何顺序都无法满足：{chain}",
        ),
        cycle,
    )


def _forks(edges: list[Edge]) -> Iterator[Finding]:
    """Two sequences that give one pass different neighbours on the same side."""
    first: dict[tuple[str, str], Edge] = {}
    for edge in edges:
        for side in ("before", "after") if edge.kind == "sequence" else ():
            name = getattr(edge, side)
            other = first.setdefault((side, name), edge)
            if (other.before, other.after) != (edge.before, edge.after):
                yield _finding(
                    Text(
                        f"no order can meet these rules, which give {name} different neighbours",
                        f"这些规则为 {name} 指定了不同的相邻 pass，任何顺序都无法满足",
                    ),
                    [edge, other],
                )


def _wedged(model: Model, edges: list[Edge]) -> Iterator[Finding]:
    """A pass that must come between two members of a sequence, where there is no room."""
    for name, found in model.passes.items():
        members = set(found.sequence)
        for edge in edges if members else ():
            enters = edge.after in members and edge.before not in members
            if enters and (path := _path(edges, name, edge.before)):
                own = [e for e in edges if e.owner == name and e.kind == "sequence"]
                yield _finding(
                    Text(
                        f"no order can meet these rules: {edge.before} must come between {name} "
                        f"and {edge.after}, where the sequence rule of {name} leaves no room",
                        f"{edge.before} 必须排在 {name} 与 {edge.after} 之间，但 {name} "
                        "的连续顺序规则不允许插入，任何顺序都无法满足",
                    ),
                    list(dict.fromkeys((edge, *path, *own[:1]))),
                )


def _finding(message: Text, edges: list[Edge]) -> Finding:
    names = [edges[0].owner, *(name for edge in edges for name in (edge.before, edge.after))]
    related = [
        Related.at(
            edge.source,
            f"puts {edge.before} {'directly ' * (edge.kind == 'sequence')}before {edge.after}",
            f"要求 {edge.before} 排在 {edge.after} 之前",
        )
        for edge in edges[1:]
    ]
    faults = [f"{edge.before} {edge.after}" for edge in edges]
    return RULE.finding(message, names, edges[0].source, *related, faults=faults)


def repair(context: Context, finding: Finding) -> Iterator[Repair]:
    """Give up one prerequisite: first those that today's order does not meet anyway."""
    model, position = context.model, context.position
    pairs = [
        (name, needed)
        for name in finding.passes
        for needed in model.passes[name].requires
        if f"{needed} {name}" in finding.faults
    ]
    pairs.sort(key=lambda pair: position.get(pair[1], len(position)) < position.get(pair[0], 0))
    return smallest(
        context,
        finding,
        (
            (Edit("requires", name, tuple(n for n in model.passes[name].requires if n != needed)),)
            for name, needed in pairs
        ),
    )


RULE = Rule(
    "unsatisfiable-rules",
    "error",
    Text("No order can meet the rules", "任何顺序都无法满足这些规则"),
    "Give up one of the rules that contradict each other.",
    check,
    repair,
)
