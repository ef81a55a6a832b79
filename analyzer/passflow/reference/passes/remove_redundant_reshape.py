"""Collapse a chain of reshapes into one, or into none if it ends at the shape it began with."""

from passflow.reference.ir import Program
from passflow.reference.rewriting import reading, remove_dead_ops


def run(program: Program) -> None:
    start_of: dict[int, int] = {}
    instead: dict[int, int] = {}
    for op in program.rewrite():
        op = reading(op, instead)
        if op.code == "reshape":
            start = start_of[op.out] = start_of.get(op.ins[0], op.ins[0])
            source, result = program[start], program[op.out]
            if source.shape == result.shape and not result.role and not result.memory:
                instead[op.out] = start
                continue
            op = reading(op, {op.ins[0]: start})
        program.ops.append(op)
    if start_of:
        remove_dead_ops(program)
