"""Widen the storage of each tensor in UB, so that every row starts at a block."""

from passflow.reference.chip import padded
from passflow.reference.ir import Program


def run(program: Program) -> None:
    for op in program.every_op():
        tensor = program[op.out]
        *outer, width = tensor.raw_shape
        if tensor.memory == "UB" and (wider := padded(width, tensor.item_bytes)) > width:
            program.update(op.out, raw=(*outer, wider))
