"""Turn each view and assemble between two memories into the copy that a DMA pipe executes."""

from msgspec.structs import replace

from passflow.reference.ir import ASSEMBLES, InvalidIRError, Program

_MOVES = ASSEMBLES | {"view"}


def run(program: Program) -> None:
    for op in program.rewrite():
        source, target = program[op.ins[0]].memory, program[op.out].memory
        if op.code in _MOVES and target and not source:
            raise InvalidIRError("no_memory_type", tensor=op.ins[0])
        if op.code in _MOVES and source and target and source != target:
            if not program.chip.connects(source, target):
                raise InvalidIRError("no_path", op=op, source=source, target=target)
            load = "copy_in" if source == "DDR" else "move"
            op = replace(
                op, code=load if op.code == "view" else "copy_out", offset=(), dma=op.offset
            )
        program.ops.append(op)


def pre_check(program: Program) -> None:
    for op in program.ops:
        if op.code in _MOVES and program[op.out].memory is None:
            raise InvalidIRError("no_memory_type", tensor=op.out)
