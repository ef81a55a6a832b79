"""Pair up independent cube subgraphs that load the same tile into L1, and load it once."""

from passflow.reference.ir import InvalidIRError, Op, Program
from passflow.reference.rewriting import reading, remove_dead_ops
from passflow.reference.subgraphs import cores, levels, members, renumber


def run(program: Program) -> None:
    tile_of = {op.out: _tile(program, op) for op in program.every_op() if _loads(program, op)}
    level = levels(program)
    single: dict[int, set[object]] = {}
    partners: dict[int, int] = {}
    for subgraph, ops in members(program).items():
        if cores(ops) != {"cube"}:
            continue
        loads: set[object] = {(level[subgraph], tile_of[op.out]) for op in ops if op.out in tile_of}
        partner = next((other for other, theirs in single.items() if loads & theirs), None)
        if partner is None:
            single[subgraph] = loads
        else:
            partners[subgraph] = partner
            del single[partner]
    renumber(program, partners)

    first: dict[object, int] = {}
    instead = {
        op.out: first.setdefault((op.subgraph, tile_of[op.out]), op.out)
        for op in program.ops
        if op.out in tile_of
    }
    program.ops = [reading(op, instead) for op in program.ops]
    if program.ops:
        remove_dead_ops(program)


def _loads(program: Program, op: Op) -> bool:
    return program[op.out].memory == "L1" and op.code != "alloc"


def _tile(program: Program, load: Op) -> object:
    """Without a view's offset all tiles of a tensor would look alike, and one replace the rest."""
    if not load.offset:
        raise InvalidIRError("no_offset", op=load)
    return load.ins, load.offset, program[load.out].shape
