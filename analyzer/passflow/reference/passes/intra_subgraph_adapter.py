"""Route through DDR each on-chip tensor that another subgraph reads: cores share nothing else."""

from passflow.reference.ir import InvalidIRError, Op, Program, Tensor, origin
from passflow.reference.rewriting import reading


def run(program: Program) -> None:
    owner = {op.out: op.subgraph for op in program.ops if program[op.out].memory != "DDR"}
    stored: dict[int, int] = {}
    for op in program.rewrite():
        for tensor in dict.fromkeys(op.ins):
            if op.subgraph is None or owner.get(tensor) in (None, op.subgraph):
                continue
            if tensor not in stored:
                stored[tensor] = _store(program, tensor, owner[tensor])
            op = reading(op, {tensor: _load(program, stored[tensor], program[tensor], op)})
        program.ops.append(op)


def _store(program: Program, tensor: int, subgraph: int | None) -> int:
    local = program[tensor]
    if local.memory is None:
        raise InvalidIRError("boundary_untyped", tensor=tensor)
    shared = Tensor(local.shape, local.dtype, "DDR")
    return program.emit(
        "assemble", (tensor,), shared, offset=origin(local.shape), subgraph=subgraph
    )


def _load(program: Program, stored: int, like: Tensor, reader: Op) -> int:
    if reader.code == "view":  # it can be the load itself
        return stored
    local = Tensor(like.shape, like.dtype, like.memory, raw=like.raw)
    return program.emit(
        "view", (stored,), local, offset=origin(like.shape), subgraph=reader.subgraph
    )
