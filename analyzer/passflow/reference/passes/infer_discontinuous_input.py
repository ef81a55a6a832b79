"""Copy, through UB, each piece in DDR that cannot lie inside the tensor that it is assembled into.

An assemble within one memory moves nothing. A piece that is part of another tensor, that is
assembled twice, or whose rows would be apart, needs its data moved.
"""

from collections import Counter

from passflow.reference.ir import Program
from passflow.reference.rewriting import flat_start, through


def run(program: Program) -> None:
    views = {op.out for op in program.ops if op.code == "view"}
    assembled = Counter(op.ins[0] for op in program.ops if op.code == "assemble")
    for op in program.rewrite():
        piece, whole = program[op.ins[0]], program[op.out]
        if op.code == "assemble" and piece.memory == whole.memory == "DDR":
            apart = flat_start(whole.shape, op.offset, piece.shape) is None
            if apart or op.ins[0] in views or assembled[op.ins[0]] > 1:
                op = through(program, op, "UB")
        program.ops.append(op)
