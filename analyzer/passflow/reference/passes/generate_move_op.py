"""Turn each view and assemble between two memories into the copy that a DMA pipe executes."""

from msgspec.structs import replace

from passflow.reference.ir import Program, UnfitError


def run(program: Program) -> None:
    for op in program.rewrite():
        source, target = program[op.ins[0]].memory, program[op.out].memory
        if op.code in ("view", "assemble") and source and target and source != target:
            if not program.chip.connects(source, target):
                raise UnfitError(
                    f"{op} needs a path from {source} to {target}, and the chip has none",
                    f"{op} 需要从 {source} 到 {target} 的搬运通路，而芯片上没有",
                )
            load = "copy_in" if source == "DDR" else "move"
            op = replace(op, code=load if op.code == "view" else "copy_out")
        program.ops.append(op)


def pre_check(program: Program) -> None:
    for op in program.ops:
        if op.code in ("view", "assemble") and program[op.out].memory is None:
            raise UnfitError(f"%{op.out} has no memory type", f"%{op.out} 没有内存类型")
