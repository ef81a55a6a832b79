"""Replace the sum of a split matmul's partial products by atomic adds into its result."""

from msgspec.structs import replace

from passflow.reference.ir import Program
from passflow.reference.rewriting import remove_dead_ops


def run(program: Program) -> None:
    total_of = {part: op.out for op in program.ops if op.code == "reduce_acc" for part in op.ins}
    for op in program.rewrite():
        if op.code == "reduce_acc":
            program.update(op.out, zeroed=True)
        elif op.out in total_of:
            program.ops.append(replace(op, out=total_of[op.out], atomic=True))
        else:
            program.ops.append(op)
    remove_dead_ops(program)
