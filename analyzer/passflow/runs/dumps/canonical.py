"""A graph without its numbering, so that two compiles can be compared.

Rows are coloured by their fields, and then by their neighbours' colours until no class of rows
splits any more (colour refinement). Graphs whose colours differ are different for certain.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import msgspec

from passflow.knowledge import runs as known
from passflow.runs.dumps.graph import Graph, Row, RowKey

Vertex = tuple[int, str, Hashable]
_OPERANDS = (known.INPUTS, known.OUTPUTS)


class Colours(NamedTuple):
    graph: Counter[int]
    schedule: Counter[tuple[int, ...]]
    """The operations of each leaf, in their order."""


def colours(graph: Graph) -> Colours:
    colour: dict[Vertex, int] = {key: hash(_label(key, row)) for key, row in graph.items()}
    edges: dict[Vertex, list[tuple[int, Vertex]]] = {key: [] for key in graph}
    for key, row in graph.items():
        for role, target in _references(key, row):
            colour.setdefault(target, hash(target[1]))
            edges[key].append((hash((role, True)), target))
            edges.setdefault(target, []).append((hash((role, False)), key))
    classes = 0
    while classes < (classes := len(set(colour.values()))):
        colour = {
            vertex: hash((own, *sorted([hash((role, colour[to])) for role, to in edges[vertex]])))
            for vertex, own in colour.items()
        }
    leaves: dict[int, list[int]] = {}
    for key, row in graph.items():
        if row.get(known.GRAPH_TYPE) == known.LEAF_GRAPH:
            leaves[key[0]] = []
        elif key[1] == known.OPERATIONS and key[0] in leaves:
            leaves[key[0]].append(colour[key])
    return Colours(Counter(colour.values()), Counter(map(tuple, leaves.values())))


def plain_fields(row: Row) -> Iterator[tuple[str, bytes]]:
    """The fields that mean the same under any numbering."""
    for name, value in row.items():
        if name in known.GROUP_FIELDS:
            yield name, b""
        elif name not in _OPERANDS and name not in known.NUMBERED_FIELDS:
            yield name, known.NUMBER_IN_VALUE.sub(b"#", msgspec.json.encode(value, order="sorted"))


def _label(key: RowKey, row: Row) -> Hashable:
    # A function's own fields are the options that it was compiled with, and lists of ids.
    return key[1] if key[1] == known.FUNCTION else frozenset(plain_fields(row))


def _references(key: RowKey, row: Row) -> Iterator[tuple[Hashable, Vertex]]:
    owner = key[0]
    for name in _OPERANDS:
        for position, magic in enumerate(row.get(name, ())):
            yield (name, position), (owner, known.TENSORS, magic)
    for name, table in known.GROUP_FIELDS.items():
        if isinstance(number := row.get(name), int):
            yield name, (owner, table, number)
    for name in known.BOUNDARIES:
        for cast in row[name] if isinstance(row.get(name), list) else ():
            if isinstance(cast, list) and cast and isinstance(cast[0], int):
                yield name, (owner, known.TENSORS, cast[0])
