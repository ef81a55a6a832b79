"""Lay out the DDR workspace. Two buffers share bytes if the order of tasks keeps them apart."""

from collections import defaultdict

from passflow.reference.ir import Program
from passflow.reference.leaves import first_fit, leaves


def run(program: Program) -> None:
    ancestors: list[set[int]] = []
    users = defaultdict(set)
    for index, task in enumerate(leaves(program)):
        ancestors.append(set(task.after).union(*(ancestors[other] for other in task.after)))
        for op in task.ops:
            for buffer in map(program.buffer, (*op.ins, op.out)):
                if program[buffer].memory == "DDR" and not program[buffer].role:
                    users[buffer].add(index)

    def ends_before(old: int, new: int) -> bool:
        return not program[new].zeroed and all(users[old] <= ancestors[user] for user in users[new])

    placed: dict[int, tuple[int, int]] = {}
    for buffer in users:
        size = program[buffer].bytes
        address = first_fit(size, [s for old, s in placed.items() if not ends_before(old, buffer)])
        placed[buffer] = (address, address + size)
        program.update(buffer, address=address)
