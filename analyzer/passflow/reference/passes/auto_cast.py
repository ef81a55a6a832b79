"""The vector unit has no bf16 arithmetic: do it in fp32, between two casts."""

from msgspec.structs import replace

from passflow.reference.ir import ARITHMETIC, Op, Program, Tensor
from passflow.reference.rewriting import reading


def run(program: Program) -> None:
    for op in program.rewrite():
        if op.code not in ARITHMETIC or program[op.out].dtype != "bf16":
            program.ops.append(op)
            continue
        widened = {
            tensor: program.emit("cast", (tensor,), _wide(program[tensor]), tile=op.tile)
            for tensor in dict.fromkeys(op.ins)
        }
        result = program.add(_wide(program[op.out]))
        program.ops.append(replace(reading(op, widened), out=result))
        program.ops.append(Op("cast", (result,), op.out, tile=op.tile))


def _wide(tensor: Tensor) -> Tensor:
    return Tensor(tensor.shape, "fp32", None if tensor.role else tensor.memory)
