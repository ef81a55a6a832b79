"""Group operations that hand data over on chip into subgraphs.

Only operations that are equally many DDR round trips from the outputs share a subgraph.
That keeps the subgraphs free of cycles, and may cut through an on-chip tensor.
"""

from msgspec.structs import replace

from passflow.reference.ir import WRITES_PART, Program
from passflow.reference.subgraphs import levels


def run(program: Program) -> None:
    ops = program.ops
    trips = _trips_to_outputs(program)
    on_chip = {op.out: index for index, op in enumerate(ops) if program[op.out].memory != "DDR"}
    leader = list(range(len(ops)))

    def find(index: int) -> int:
        while leader[index] != index:
            index = leader[index]
        return index

    for index, op in enumerate(ops):
        for source in (on_chip[tensor] for tensor in op.ins if tensor in on_chip):
            # A store stays with what it stores.
            if trips[source] == trips[index] or op.code in WRITES_PART:
                first, second = sorted((find(source), find(index)))
                leader[second] = first

    numbers: dict[int, int] = {}
    program.ops = [
        replace(op, subgraph=numbers.setdefault(find(index), len(numbers)))
        for index, op in enumerate(ops)
    ]


def post_check(program: Program) -> None:
    levels(program)  # refuses a cycle


def _trips_to_outputs(program: Program) -> list[int]:
    of_readers: dict[int, int] = {}
    trips = []
    for op in reversed(program.ops):
        trips.append(of_readers.get(op.out, 0) + (program[op.out].memory == "DDR"))
        for tensor in op.ins:
            of_readers[tensor] = max(of_readers.get(tensor, 0), trips[-1])
    return trips[::-1]
