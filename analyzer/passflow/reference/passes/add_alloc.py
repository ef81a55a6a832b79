"""Declare each on-chip buffer of a leaf function with an alloc, for the scheduler to place."""

from passflow.reference.ir import Op, Program
from passflow.reference.leaves import leaves


def run(program: Program) -> None:
    for index, task in enumerate(leaves(program)):
        buffers = dict.fromkeys(program.buffer(op.out) for op in task.ops)
        allocs = [Op("alloc", (), buffer) for buffer in buffers if program[buffer].memory != "DDR"]
        program.set_body(index, (*allocs, *task.body))
