"""Split a leaf function that uses both kinds of core into one for each.

The halves run side by side, kept in step by their flags. Each waits only for the tasks whose
results it reads itself, so the order between tasks becomes looser than it was.
"""

from msgspec.structs import replace

from passflow.reference.ir import Flag, Op, Program
from passflow.reference.leaves import leaves, link, pipe_of


def run(program: Program) -> None:
    split = []
    for task in leaves(program):
        halves: dict[str, list[Op | Flag]] = {}
        for item in task.body:
            halves.setdefault(_core(program, item), []).append(item)
        split += [replace(task, body=tuple(halves[core])) for core in sorted(halves)]
    program.tasks = split
    link(program)


def _core(program: Program, item: Op | Flag) -> str:
    if isinstance(item, Op) and item.code == "alloc":
        return "vector" if program[item.out].memory == "UB" else "cube"
    return pipe_of(program, item).partition(".")[0]
