"""Rules that no order can meet. Plain Python: this is on the fast path."""

from collections import deque
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from passflow.graph.edges import DeclaredDependency, declared_dependencies
from passflow.lint.repairs import smallest
from passflow.lint.rule import Context, Rule
from passflow.model import (
    Finding,
    Message,
    Model,
    Related,
    message,
)
from passflow.model.finding import Edit, Repair


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    for name, found in model.passes.items():
        if found.sequence and found.sequence[0] != name:
            yield RULE.finding(
                message("lint.unsatisfiable-rules.start", name=name, first=found.sequence[0]),
                (name, found.sequence[0]),
                found.sequence_source or found.source,
                advice=message("lint.unsatisfiable-rules.restart", name=name),
            )
    # Upstream counts a pass as seen before it looks at its prerequisites.
    edges = [edge for edge in declared_dependencies(model) if edge.before != edge.after]
    yield from _forks(edges)
    while cycle := _cycle(edges):
        yield _circular(cycle)
        edges = [edge for edge in edges if edge not in cycle]
    yield from _wedged(model, edges)


def _cycle(edges: list[DeclaredDependency]) -> list[DeclaredDependency]:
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


def _path(edges: list[DeclaredDependency], start: str, goal: str) -> list[DeclaredDependency]:
    """A shortest chain of rules from `start` to `goal`; empty if there is none."""
    onward: dict[str, list[DeclaredDependency]] = {}
    for edge in edges:
        onward.setdefault(edge.before, []).append(edge)
    paths, pending = {start: list[DeclaredDependency]()}, deque([start])
    while pending and goal not in paths:
        name = pending.popleft()
        for edge in onward.get(name, ()):
            if edge.after not in paths:
                paths[edge.after] = [*paths[name], edge]
                pending.append(edge.after)
    return paths.get(goal, [])


def _circular(cycle: list[DeclaredDependency]) -> Finding:
    chain = " -> ".join((cycle[0].before, *(edge.after for edge in cycle)))
    return _finding(message("lint.unsatisfiable-rules.cycle", chain=chain), cycle)


def _forks(edges: list[DeclaredDependency]) -> Iterator[Finding]:
    """Two sequences that give one pass different neighbours on the same side."""
    first: dict[tuple[str, str], DeclaredDependency] = {}
    for edge in edges:
        for side in ("before", "after") if edge.kind == "sequence" else ():
            name = getattr(edge, side)
            other = first.setdefault((side, name), edge)
            if (other.before, other.after) != (edge.before, edge.after):
                yield _finding(message("lint.unsatisfiable-rules.fork", name=name), [edge, other])


def _wedged(model: Model, edges: list[DeclaredDependency]) -> Iterator[Finding]:
    """A pass that must come between two members of a sequence, where there is no room."""
    for name, found in model.passes.items():
        members = set(found.sequence)
        for edge in edges if members else ():
            enters = edge.after in members and edge.before not in members
            if enters and (path := _path(edges, name, edge.before)):
                own = [e for e in edges if e.owner == name and e.kind == "sequence"]
                yield _finding(
                    message(
                        "lint.unsatisfiable-rules.no_room",
                        between=edge.before,
                        name=name,
                        after=edge.after,
                    ),
                    list(dict.fromkeys((edge, *path, *own[:1]))),
                )


def _finding(said: Message, edges: list[DeclaredDependency]) -> Finding:
    names = [edges[0].owner, *(name for edge in edges for name in (edge.before, edge.after))]
    related = [
        Related.at(
            edge.source,
            message(f"lint.unsatisfiable-rules.{edge.kind}", before=edge.before, after=edge.after),
        )
        for edge in edges[1:]
    ]
    faults = [f"{edge.before} {edge.after}" for edge in edges]
    return RULE.finding(said, names, edges[0].source, *related, faults=faults)


def repair(context: Context, finding: Finding) -> Iterator[Repair]:
    """Give up one prerequisite: first those that today's order does not meet anyway."""
    model = context.model
    pairs = [
        (name, needed)
        for name in finding.passes
        for needed in model.passes[name].requires
        if f"{needed} {name}" in finding.faults
    ]
    pairs.sort(key=lambda pair: context.schedule.precedes(pair[1], pair[0]))
    return smallest(
        context,
        finding,
        (
            (Edit("requires", name, tuple(n for n in model.passes[name].requires if n != needed)),)
            for name, needed in pairs
        ),
    )


RULE = Rule("unsatisfiable-rules", "error", check, repair)
