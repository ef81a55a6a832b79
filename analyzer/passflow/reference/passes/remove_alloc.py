"""Delete the allocs that are left: they are no instructions."""

from msgspec.structs import replace

from passflow.reference.ir import Program
from passflow.reference.leaves import leaves


def run(program: Program) -> None:
    program.tasks = [
        replace(task, body=tuple(item for item in task.body if item.code != "alloc"))
        for task in leaves(program)
    ]
