"""Widen each column that is broadcast along rows to one block, which the vector unit repeats.

A chip with coupled cores broadcasts a column by itself.
"""

from passflow.reference.chip import padded
from passflow.reference.ir import ELEMENTWISE, Program, Tensor
from passflow.reference.rewriting import reading


def run(program: Program) -> None:
    if program.chip.coupled:
        return
    for op in program.rewrite():
        for tensor in op.ins if op.code in ELEMENTWISE else ():
            column = program[tensor]
            if column.shape[-1] == 1 < program[op.out].shape[-1]:
                shape = (*column.shape[:-1], padded(1, column.item_bytes))
                block = Tensor(shape, column.dtype, column.memory)
                wide = program.emit("brcb", (tensor,), block, tile=op.tile, subgraph=op.subgraph)
                op = reading(op, {tensor: wide})
        program.ops.append(op)
