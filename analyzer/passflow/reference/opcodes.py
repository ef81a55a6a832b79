"""PyPTO's name for each operation of the model, without its `OP_`."""

from passflow.reference.ir import Flag, Op, Program

_RENAMED = {
    "copy": "REGISTER_COPY",
    "rowmax": "ROWMAX_SINGLE",
    "rowsum": "ROWSUM_SINGLE",
    "trans_data": "NCHW2Fractal_Z",
    "set": "SYNC_SRC",
    "wait": "SYNC_DST",
}
_MOVES = {"L0A": "L1_TO_L0A", "L0B": "L1_TO_L0B", "UB": "L0C_COPY_UB", "L1": "UB_COPY_L1"}


def opcode_of(program: Program, item: Op | Flag) -> str:
    if isinstance(item, Op):
        memory = program[item.out].memory
        if item.code == "move":
            return _MOVES[str(memory)]
        if item.code == "alloc":
            return f"{memory}_ALLOC"
        if item.code == "matmul":
            return "A_MULACC_B" if item.ins[2:] else "A_MUL_B"
    return _RENAMED.get(item.code, item.code.upper())
