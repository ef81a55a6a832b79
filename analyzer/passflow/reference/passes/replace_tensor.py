"""Let changes of layout, scatters and accumulating matmuls work in their operand's storage.

It takes every view and assemble that is left to stay within one memory.
"""

from passflow.reference.chip import ALIGNMENT
from passflow.reference.ir import ASSEMBLES, LAYOUT, InvalidIRError, Op, Program
from passflow.reference.rewriting import flat_start


def run(program: Program) -> None:
    for op in program.ops:
        if op.code == "matmul" and len(op.ins) == 3:
            _alias(program, op.out, op.ins[2], 0)
        elif op.code == "scatter":
            _alias(program, op.out, op.ins[0], 0)
        elif op.code in LAYOUT and not op.atomic:
            _share(program, op)


def _share(program: Program, op: Op) -> None:
    source, result = program[program.buffer(op.ins[0])], program[op.out]
    if source.role and result.role:
        raise InvalidIRError("both_callers", first=source.name, second=result.name)
    into_result = op.code in ASSEMBLES or (op.code == "reshape" and result.role)
    part, whole = (op.ins[0], op.out) if into_result else (op.out, op.ins[0])
    start: int | None = 0
    if op.code != "reshape":
        start = flat_start(program[whole].strided, op.offset, program[part].strided)
    if start is None or program[part].bytes > program[whole].bytes:
        return
    if result.memory == "DDR" or start * result.item_bytes % ALIGNMENT == 0:
        _alias(program, part, whole, start * result.item_bytes)


def _alias(program: Program, tensor: int, host: int, start: int) -> None:
    guest = program[tensor]
    if not (guest.alias or guest.role or guest.zeroed) and program.buffer(host) != tensor:
        program.update(tensor, alias=(host, start))
