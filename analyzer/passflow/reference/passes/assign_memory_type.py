"""Choose each tensor's memory, and add a detour where a consumer cannot read it there."""

from msgspec.structs import replace

from passflow.reference.chip import MATMUL_OPERANDS, Memory
from passflow.reference.ir import VECTOR, InvalidIRError, Op, Program, Tensor, origin


def run(program: Program) -> None:
    made = {op.out for op in program.ops}
    for tensor in {tensor for op in program.ops for tensor in (*op.ins, op.out)}:
        if program[tensor].role or tensor not in made:
            program.update(tensor, memory="DDR")
    wished: dict[int, Memory] = {}
    for op in reversed(program.ops):
        for position, tensor in enumerate(op.ins):
            if memory := _operand_memory(op, position, wished.get(op.out)):
                wished[tensor] = memory

    copies: dict[tuple[int, Memory], int] = {}
    for op in program.rewrite():
        memory = _result_memory(program, op, wished.get(op.out))
        ins = []
        for position, tensor in enumerate(op.ins):
            needed = _operand_memory(op, position, memory)
            if op.code == "view" and not _direct(program, tensor, memory):
                needed = "DDR"
            ins.append(_bring(program, tensor, needed, copies) if needed else tensor)
        result = program[op.out]
        if result.memory in (None, memory):
            program.update(op.out, memory=memory)
            program.ops.append(replace(op, ins=tuple(ins)))
        else:  # the caller's buffer, which no unit can write directly
            local = program.add(Tensor(result.shape, result.dtype, memory))
            program.ops.append(replace(op, ins=tuple(ins), out=local))
            program.ops.append(Op("assemble", (local,), op.out, origin(result.shape)))


def post_check(program: Program) -> None:
    for op in program.ops:
        if program[op.out].memory is None:
            raise InvalidIRError("no_memory_type", tensor=op.out)


def _operand_memory(op: Op, position: int, result: Memory | None) -> Memory | None:
    if op.code == "matmul":
        return MATMUL_OPERANDS[position]
    if op.code == "reshape":
        return result
    return "UB" if op.code in VECTOR else None


def _result_memory(program: Program, op: Op, wished: Memory | None) -> Memory:
    if op.code in VECTOR:
        return "UB"
    if op.code == "matmul":
        return "L0C"
    if op.code in ("view", "reshape"):
        stays: Memory | None = "UB" if program[op.ins[0]].memory == "UB" else None
        return program[op.out].memory or op.to or wished or stays or "DDR"
    return program[op.out].memory or "DDR"


def _direct(program: Program, tensor: int, target: Memory) -> bool:
    source = program[tensor].memory
    # Whether the cube takes a vector result on chip is decided later, with the subgraphs in view.
    return source in (target, "DDR") or (program.chip.connects(source, target) and target != "L1")


def _bring(
    program: Program, tensor: int, target: Memory, copies: dict[tuple[int, Memory], int]
) -> int:
    """The tensor's value in `target`, by way of DDR if there is no direct path.

    An input stays where the caller put it: the front end has given it the views that load it.
    """
    source = program[tensor]
    if source.memory == target or source.role == "input":
        return tensor
    if (tensor, target) not in copies:
        nearer = tensor
        if target != "DDR" and not _direct(program, tensor, target):
            nearer = _bring(program, tensor, "DDR", copies)
        copies[tensor, target] = program.emit(
            "assemble" if target == "DDR" else "view",
            (nearer,),
            Tensor(source.shape, source.dtype, target),
            offset=origin(source.shape),
        )
    return copies[tensor, target]
