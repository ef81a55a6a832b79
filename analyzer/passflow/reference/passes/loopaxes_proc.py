"""Let adjacent vector operations with the same outer axes share one loop over those axes."""

from itertools import groupby

from msgspec.structs import replace

from passflow.reference.ir import Flag, Op, Program, Shape
from passflow.reference.leaves import is_vector

_INSTRUCTION_AXES = 2
"""One vector instruction covers the last two axes. The others need a loop."""


def run(program: Program) -> None:
    def outer_axes(item: Op | Flag) -> Shape:
        if isinstance(item, Flag) or not is_vector(item):
            return ()
        return program[item.out].shape[:-_INSTRUCTION_AXES]

    for index, task in enumerate(program.tasks):
        body: list[Op | Flag] = []
        loops = 0
        for axes, items in groupby(task.body, outer_axes):
            body += (replace(item, loop=loops) if axes else item for item in items)
            loops += bool(axes)
        program.set_body(index, body)
