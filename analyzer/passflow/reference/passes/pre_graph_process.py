"""Make the graph ready to be cut into functions.

Subgraphs are numbered producers first, and each copy out of L0C learns the layout that it reads.
"""

from msgspec.structs import replace

from passflow.reference.ir import TRANSFERS, Program
from passflow.reference.rewriting import remove_dead_ops
from passflow.reference.subgraphs import levels, renumber


def run(program: Program) -> None:
    level = levels(program)
    ordered = sorted(level, key=lambda subgraph: (level[subgraph], subgraph))
    renumber(program, {subgraph: number for number, subgraph in enumerate(ordered)})
    program.ops.sort(key=lambda op: op.subgraph or 0)
    products = {op.out for op in program.ops if op.code == "matmul"}
    program.ops = [
        replace(op, fractal=program[op.ins[0]].shape)
        if op.code in TRANSFERS and op.ins[0] in products
        else op
        for op in program.ops
    ]
    remove_dead_ops(program)
