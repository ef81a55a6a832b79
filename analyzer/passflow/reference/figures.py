"""Count what a program costs, at whatever stage it is."""

from itertools import groupby
from math import prod

from passflow.reference.ir import LAYOUT, TRANSFERS, Flag, Op, Program
from passflow.reference.leaves import is_vector
from passflow.reference.results import Figures


def measure(program: Program) -> Figures:
    ops = list(program.every_op())
    buffers = [program[buffer] for buffer in {program.buffer(op.out) for op in ops}]
    workspace = [t for t in buffers if t.memory == "DDR" and not t.role]
    return {
        "operations": sum(not _in_place(program, op) for op in ops),
        "subgraphs": len(program.tasks) or len({op.subgraph for op in ops} - {None}),
        "ddr_bytes": sum(_ddr_bytes(program, op) for op in ops),
        "peak_bytes": max((_footprint(program, task.ops) for task in program.tasks), default=0),
        "workspace_bytes": sum(t.bytes for t in workspace if t.address is None)
        + max((t.address + t.bytes for t in workspace if t.address is not None), default=0),
        "buffers": sum(t.memory not in (None, "DDR") for t in buffers),
        "copies": sum(op.code in TRANSFERS for op in ops),
        "flags": sum(isinstance(item, Flag) for task in program.tasks for item in task.body),
        "dynamic_tensors": len({op.out for op in ops if program[op.out].valid}),
        "parameters": sum(len(task.scalars) + len(task.pointers) for task in program.tasks),
        "vector_runs": sum(
            vector for task in program.tasks for vector, _ in groupby(task.body, is_vector)
        ),
        "task_edges": sum(len(task.after) for task in program.tasks),
    }


def _in_place(program: Program, op: Op) -> bool:
    return op.code in LAYOUT and program.buffer(op.ins[0]) == program.buffer(op.out)


def _ddr_bytes(program: Program, op: Op) -> int:
    if (op.code not in LAYOUT and op.code not in TRANSFERS) or _in_place(program, op):
        return 0
    source, result = program[op.ins[0]], program[op.out]
    if source.memory is None or result.memory is None:
        return 0
    return (
        min(prod(source.shape), prod(result.shape))
        * source.item_bytes
        * [source.memory, result.memory].count("DDR")
    )


def _footprint(program: Program, ops: list[Op]) -> int:
    """The bytes up to the highest address in each on-chip memory; without addresses, all bytes."""
    used: dict[str, int] = {}
    for buffer in {program.buffer(op.out) for op in ops}:
        tensor = program[buffer]
        if tensor.memory and tensor.memory != "DDR":
            so_far = used.get(tensor.memory, 0)
            start = so_far if tensor.address is None else tensor.address
            used[tensor.memory] = max(so_far, start + tensor.bytes)
    return sum(used.values())
