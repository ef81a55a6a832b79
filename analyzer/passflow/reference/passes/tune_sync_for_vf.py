"""Move the flags from between vector operations to the ends of their run, so that it can be fused.

The run then waits for all its data first, and announces all its results last.
"""

from itertools import groupby

from passflow.reference.ir import Flag, InvalidIRError, Op, Program, Task
from passflow.reference.leaves import is_vector, leaves

_PIPE = "vector.compute"


def run(program: Program) -> None:
    for index, task in enumerate(leaves(program)):
        _require_flags(program, task)
        body: list[Op | Flag] = []
        for in_run, items in groupby(task.body, _on_vector_pipe):
            body += sorted(items, key=_place_in_run if in_run else lambda _: 0)
        program.set_body(index, body)


def _require_flags(program: Program, task: Task) -> None:
    """A run that is issued must get its data from another pipe: its waits say when it can start."""
    placed = (op for op in task.ops if program[program.buffer(op.out)].address is not None)
    first = next(filter(is_vector, placed), None)
    if first and not any(isinstance(item, Flag) for item in task.body):
        raise InvalidIRError("no_flags", op=first)


def _on_vector_pipe(item: Op | Flag) -> bool:
    return item.pipe == _PIPE if isinstance(item, Flag) else is_vector(item)


def _place_in_run(item: Op | Flag) -> int:
    return {"wait": -1, "set": 1}.get(item.code, 0)
