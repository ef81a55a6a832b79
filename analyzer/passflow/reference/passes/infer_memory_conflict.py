"""Put a copy wherever an input reaches an output through changes of layout alone.

Such operations share their operand's storage later, and the caller owns both buffers.
"""

from passflow.reference.ir import LAYOUT, Program, Tensor
from passflow.reference.rewriting import reading

_TILE_ROWS = 16
"""No kernel gives the inserted copy a tile shape; this many rows fit in UB."""


def run(program: Program) -> None:
    is_input = {index for index, tensor in enumerate(program.tensors) if tensor.role == "input"}
    for op in program.rewrite():
        if op.code in LAYOUT and op.ins[0] in is_input:
            if program[op.out].role == "output":
                source = program[op.ins[0]]
                tile = (_TILE_ROWS, *source.shape[1:])
                copy = program.emit("copy", op.ins, Tensor(source.shape, source.dtype), tile=tile)
                op = reading(op, {op.ins[0]: copy})
            else:
                is_input.add(op.out)
        program.ops.append(op)
