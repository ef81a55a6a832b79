"""The graph of subgraphs: who belongs where, and who feeds whom."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from passflow.reference.ir import VECTOR, InvalidIRError, Op, Program
from passflow.reference.rewriting import producers


def is_partitioned(program: Program) -> bool:
    return all(op.subgraph is not None for op in program.ops)


def members(program: Program) -> dict[int, list[Op]]:
    """The operations of each subgraph. Every operation must be in one."""
    found = defaultdict(list)
    for op in program.ops:
        if op.subgraph is None:
            raise InvalidIRError("no_subgraph", op=op)
        found[op.subgraph].append(op)
    return found


def feeders(program: Program) -> dict[int, set[int]]:
    """For each subgraph, the others whose results it reads."""
    made_by = producers(program.ops)
    return {
        subgraph: {
            source.subgraph
            for op in ops
            for tensor in op.ins
            for source in made_by[tensor]
            if source.subgraph is not None and source.subgraph != subgraph
        }
        for subgraph, ops in members(program).items()
    }


def levels(program: Program) -> dict[int, int]:
    """How many subgraphs precede each on its longest path. Those of a level are independent."""
    before = feeders(program)
    level: dict[int, int] = {}
    try:
        for subgraph in TopologicalSorter(before).static_order():
            level[subgraph] = max((level[other] + 1 for other in before[subgraph]), default=0)
    except CycleError:
        raise InvalidIRError("cycle") from None
    return level


def cores(ops: list[Op]) -> set[str]:
    """The kinds of core that these operations compute on."""
    return {
        "cube" if op.code == "matmul" else "vector"
        for op in ops
        if op.code == "matmul" or op.code in VECTOR
    }


def renumber(program: Program, numbers: dict[int, int]) -> None:
    program.ops = [
        replace(op, subgraph=numbers[op.subgraph]) if op.subgraph in numbers else op
        for op in program.ops
    ]
