"""Convert each operand that is not in the format in which its consumer reads it."""

from passflow.reference.ir import Program, Tensor
from passflow.reference.rewriting import reading


def run(program: Program) -> None:
    for op in program.rewrite():
        if op.code == "matmul" and (given := program[op.ins[1]]).format != op.format:
            wanted = Tensor(given.shape, given.dtype, format=op.format)
            converted = program.emit("trans_data", op.ins[1:2], wanted, tile=given.shape)
            op = reading(op, {op.ins[1]: converted})
        program.ops.append(op)
