"""Pair up independent cube subgraphs that load the same tile into L1, and load it once."""

from passflow.reference.ir import InvalidIRError, Program
from passflow.reference.rewriting import merge_equal, remove_dead_ops
from passflow.reference.subgraphs import cores, levels, members, renumber


def run(program: Program) -> None:
    level = levels(program)
    single: dict[int, set[object]] = {}
    partners: dict[int, int] = {}
    for subgraph, ops in members(program).items():
        loads: set[object] = set()
        for op in ops:
            if program[op.out].memory != "L1":
                continue
            if op.code != "view":
                raise InvalidIRError("l1_views", op=op)
            loads.add((level[subgraph], op.ins, op.offset, program[op.out].shape))
        if cores(ops) != {"cube"}:
            continue
        partner = next((other for other, theirs in single.items() if loads & theirs), None)
        if partner is None:
            single[subgraph] = loads
        else:
            partners[subgraph] = partner
            del single[partner]
    renumber(program, partners)
    merge_equal(program, lambda op: program[op.out].memory == "L1")
    remove_dead_ops(program)
