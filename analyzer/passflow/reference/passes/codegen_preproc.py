"""Give each leaf function a pointer parameter for every DDR tensor that it touches."""

from msgspec.structs import replace

from passflow.reference.ir import Program
from passflow.reference.leaves import leaves


def run(program: Program) -> None:
    for index, task in enumerate(leaves(program)):
        touched = dict.fromkeys(tensor for op in task.ops for tensor in (*op.ins, op.out))
        pointers = tuple(tensor for tensor in touched if program[tensor].memory == "DDR")
        program.tasks[index] = replace(task, pointers=pointers)
