"""Delete each view, reshape, cast and copy whose result is its operand over again."""

from passflow.reference.ir import Op, Program
from passflow.reference.rewriting import reading, remove_dead_ops


def run(program: Program) -> None:
    instead: dict[int, int] = {}
    for op in program.rewrite():
        op = reading(op, instead)
        if _changes_nothing(program, op):
            instead[op.out] = op.ins[0]
        else:
            program.ops.append(op)
    remove_dead_ops(program)


def _changes_nothing(program: Program, op: Op) -> bool:
    source, result = program[op.ins[0]], program[op.out]
    return (
        op.code in ("view", "reshape", "cast", "copy")
        and not (op.to or result.role)
        and (source.shape, source.dtype, source.memory)
        == (result.shape, result.dtype, result.memory)
    )
