"""Where an assemble_ssa overwrites a tensor that nothing wrote, drop its view of that tensor."""

from msgspec.structs import replace

from passflow.reference.ir import Program
from passflow.reference.rewriting import producers


def run(program: Program) -> None:
    made_by = producers(program.ops)
    dropped = set()
    for op in program.rewrite():
        if op.code == "assemble_ssa":
            source = made_by[op.ins[1]][0].ins[0]
            if not made_by[source] and not program[source].role:
                dropped.add(op.ins[1])
                op = replace(op, code="assemble", ins=op.ins[:1])
        program.ops.append(op)
    program.ops = [op for op in program.ops if op.out not in dropped]
