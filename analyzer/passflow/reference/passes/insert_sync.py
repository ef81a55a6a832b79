"""Make a pipe wait for another wherever both touch the same bytes and one of them writes."""

from collections import defaultdict

from passflow.reference.ir import Flag, Op, Program
from passflow.reference.leaves import leaves, pipe_of, span_of


def run(program: Program) -> None:
    for index, task in enumerate(leaves(program)):
        program.set_body(index, _synchronised(program, task.ops))


def _synchronised(program: Program, ops: list[Op]) -> tuple[Op | Flag, ...]:
    pipes = [pipe_of(program, op) for op in ops]
    waits, sets = defaultdict(list), defaultdict(list)
    touched: dict[object, list[tuple[int, int, int, bool]]] = defaultdict(list)
    # Pipes run in order, so waiting for an operation covers all before it on that pipe.
    covered: dict[tuple[str, str], int] = {}
    flags = 0
    for at, op in enumerate(ops):
        latest: dict[str, int] = {}
        for tensor in (*op.ins, op.out):
            memory, start, end = span_of(program, tensor)
            writes = tensor == op.out
            for other, their_start, their_end, wrote in touched[memory]:
                if (writes or wrote) and start < their_end and their_start < end:
                    latest[pipes[other]] = max(other, latest.get(pipes[other], 0))
            touched[memory].append((at, start, end, writes))
        for pipe, other in latest.items():
            if pipe != pipes[at] and covered.get((pipe, pipes[at]), -1) < other:
                covered[pipe, pipes[at]] = other
                sets[other].append(Flag("set", pipe, flags))
                waits[at].append(Flag("wait", pipes[at], flags))
                flags += 1
    body: list[Op | Flag] = []
    for at, op in enumerate(ops):
        body += (*waits[at], op, *sets[at])
    return tuple(body)
