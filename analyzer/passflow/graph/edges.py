"""Declared dependencies: the pairs of passes that the rules put in order, and their graph."""

from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from passflow.model import Fact, Model, Place

if TYPE_CHECKING:
    import networkx as nx


class DeclaredDependency(Fact, frozen=True):
    before: str
    after: str
    kind: Literal["prerequisite", "sequence"]
    """A prerequisite comes anywhere earlier; in a sequence, `after` follows directly."""
    owner: str
    """The pass whose rule this is."""
    source: Place


def declared_dependencies(model: Model) -> list[DeclaredDependency]:
    """Every edge that a rule states: prerequisites, then the links of sequences."""
    edges = [
        DeclaredDependency(
            needed, name, "prerequisite", name, found.requires_source or found.source
        )
        for name, found in model.passes.items()
        for needed in found.requires
    ]
    edges += [
        DeclaredDependency(before, after, "sequence", name, found.sequence_source or found.source)
        for name, found in model.passes.items()
        for before, after in pairwise(found.sequence)
    ]
    return list(dict.fromkeys(edges))


def declared_predecessors(model: Model) -> dict[str, set[str]]:
    """For each pass, those that the rules put ahead of it, directly or not. Needs no networkx."""
    direct: dict[str, set[str]] = {}
    for each in declared_dependencies(model):
        direct.setdefault(each.after, set()).add(each.before)
    found: dict[str, set[str]] = {name: set() for name in model.passes}
    for name, ahead in found.items():
        more = direct.get(name, set())
        while more:
            ahead |= more
            more = {before for each in more for before in direct.get(each, ())} - ahead
    return found


def rule_graph(model: Model) -> "nx.DiGraph[str]":
    """Every pass as a node. Each link has `edges`: the list of the edges between its two passes."""
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(model.passes)
    for edge in declared_dependencies(model):
        known = graph.get_edge_data(edge.before, edge.after, {}).get("edges", [])
        graph.add_edge(edge.before, edge.after, edges=[*known, edge])
    return graph


def rule_path(graph: "nx.DiGraph[str]", before: str, after: str) -> list[DeclaredDependency]:
    """A shortest chain of rules that puts `before` ahead of `after`; empty if there is none."""
    import networkx as nx

    try:
        names = nx.shortest_path(graph, before, after)
    except (nx.NetworkXNoPath, nx.NodeNotFound):
        return []
    return [graph.edges[link]["edges"][0] for link in pairwise(names)]
