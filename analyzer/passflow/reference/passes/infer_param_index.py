"""Make a parameter of each run-time size that a leaf function's tiles depend on."""

from msgspec.structs import replace

from passflow.reference.ir import Program
from passflow.reference.leaves import leaves


def run(program: Program) -> None:
    for index, task in enumerate(leaves(program)):
        symbols = {valid.symbol for op in task.ops if (valid := program[op.out].valid)}
        program.tasks[index] = replace(task, scalars=tuple(sorted(symbols)))
