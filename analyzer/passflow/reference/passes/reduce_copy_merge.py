"""Join a vector subgraph to the cube subgraph that it feeds, and hand the data over on chip."""

from passflow.reference.ir import Program
from passflow.reference.rewriting import consumers, producers, reading, remove_dead_ops
from passflow.reference.subgraphs import feeders, is_partitioned, renumber


def run(program: Program) -> None:
    if program.chip.connects("UB", "L1") and is_partitioned(program):
        while _merge_one(program):
            remove_dead_ops(program)


def _merge_one(program: Program) -> bool:
    read_by, fed_by = consumers(program.ops), feeders(program)
    for stored, (store, *others) in producers(program.ops).items():
        tile, loads = store.ins[0], read_by[stored]
        if (
            others
            or store.code != "assemble"
            or program[stored].role
            or (program[tile].memory, program[tile].shape) != ("UB", program[stored].shape)
            or {(load.code, program[load.out].memory) for load in loads} != {("view", "L1")}
        ):
            continue
        # With one successor there is no path around the pair, so no cycle can arise.
        successors = [other for other, sources in fed_by.items() if store.subgraph in sources]
        if len(successors) == 1 and store.subgraph is not None:
            program.ops = [reading(op, {stored: tile}) for op in program.ops]
            renumber(program, {store.subgraph: successors[0]})
            return True
    return False
