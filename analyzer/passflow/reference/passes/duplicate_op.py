"""Give each consumer of a view its own, so that a shared load ties no subgraphs together."""

from msgspec.structs import replace

from passflow.reference.ir import Program
from passflow.reference.rewriting import reading, remove_dead_ops


def run(program: Program) -> None:
    views = {op.out: op for op in program.ops if op.code == "view"}
    taken: set[int] = set()
    for op in program.rewrite():
        for tensor in dict.fromkeys(op.ins):
            if tensor in views and tensor in taken:
                twin = program.add(program[tensor])
                program.ops.append(replace(views[tensor], out=twin, subgraph=None))
                op = reading(op, {tensor: twin})
            taken.add(tensor)
        program.ops.append(op)
    remove_dead_ops(program)
