"""Pair up equal, independent vector subgraphs when there are more of them than cores."""

from collections import defaultdict

from passflow.reference.chip import VECTOR_CORES
from passflow.reference.ir import Program
from passflow.reference.subgraphs import cores, is_partitioned, levels, members, renumber


def run(program: Program) -> None:
    if not is_partitioned(program):
        return
    level = levels(program)
    equals = defaultdict(list)
    for subgraph, ops in members(program).items():
        if cores(ops) == {"vector"}:
            form = tuple((op.code, program[op.out].shape) for op in ops)
            equals[level[subgraph], form].append(subgraph)
    for group in equals.values():
        if len(group) > VECTOR_CORES:
            renumber(program, dict(zip(group[1::2], group[::2], strict=False)))
