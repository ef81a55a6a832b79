"""Put a copy between a view and an assemble that shift data within one memory.

Neither moves data, so the piece between them would have to lie in two places at once.
"""

from passflow.reference.ir import InvalidIRError, Op, Program
from passflow.reference.rewriting import through


def run(program: Program) -> None:
    views = {op.out: op for op in program.ops if op.code == "view"}
    for op in program.rewrite():
        if op.code == "assemble" and op.ins[0] in views and _shifts(program, views[op.ins[0]], op):
            # The memory decides the way: DDR is copied through UB, and UB through DDR.
            memory = program[op.ins[0]].memory
            if memory is None:
                raise InvalidIRError("no_memory_type", tensor=op.ins[0])
            op = (
                through(program, op, "UB")
                if memory == "DDR"
                else through(program, op, "DDR", memory)
            )
        program.ops.append(op)


def _shifts(program: Program, view: Op, assemble: Op) -> bool:
    source, piece, whole = program[view.ins[0]], program[view.out], program[assemble.out]
    in_place = (source.shape, view.offset) == (whole.shape, assemble.offset)
    return source.memory == piece.memory == whole.memory and not in_place
