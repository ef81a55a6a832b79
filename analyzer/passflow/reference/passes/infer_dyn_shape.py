"""Carry the inputs' run-time row counts forward to every tile."""

from msgspec.structs import replace

from passflow.reference.ir import READS_PART, WRITES_PART, Program


def run(program: Program) -> None:
    for op in program.ops:
        # The rows of a matmul's result are those of its left operand.
        sources = op.ins[:1] if op.code == "matmul" else op.ins
        valid = next((rows for tensor in sources if (rows := program[tensor].valid)), None)
        if valid is None or op.code == "reshape":
            continue
        if op.code in READS_PART:
            valid = replace(valid, first=valid.first + op.at[0])
        elif op.code in WRITES_PART:
            valid = replace(valid, first=valid.first - op.at[0])
        program.update(op.out, valid=valid)
