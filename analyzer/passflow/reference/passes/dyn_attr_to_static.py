"""Compile into each leaf function the scalar parameters that every launch gives the same value."""

from msgspec.structs import replace

from passflow.reference.ir import Program


def run(program: Program) -> None:
    sizes = (tensor.valid for tensor in program.tensors if tensor.valid)
    known = {size.symbol: size.known for size in sizes if size.known is not None}
    for index, task in enumerate(program.tasks):
        fixed = ((symbol, known[symbol]) for symbol in task.scalars if symbol in known)
        scalars = tuple(symbol for symbol in task.scalars if symbol not in known)
        program.tasks[index] = replace(task, scalars=scalars, constants=(*task.constants, *fixed))
