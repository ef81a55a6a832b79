"""Make a leaf function of each subgraph, and a root function that calls them by number."""

from passflow.reference.ir import InvalidIRError, Program, Task
from passflow.reference.leaves import link
from passflow.reference.subgraphs import feeders, members


def run(program: Program) -> None:
    subgraphs = members(program)
    owner = {op.out: op.subgraph for op in program.ops}
    for op in program.rewrite():
        for tensor in (*op.ins, op.out):
            _check_storage(program, tensor)
            memory = program[tensor].memory
            if memory != "DDR" and owner.get(tensor) != op.subgraph:
                raise InvalidIRError("crosses", tensor=tensor, memory=memory)
    program.tasks += [Task(tuple(subgraphs[number]), number) for number in sorted(subgraphs)]
    link(program)


def pre_check(program: Program) -> None:
    for subgraph, sources in feeders(program).items():
        if (last := max(sources, default=-1)) > subgraph:
            raise InvalidIRError("later_subgraph", subgraph=subgraph, last=last)


def _check_storage(program: Program, tensor: int) -> None:
    memory, buffer = program[tensor].memory, program.buffer(tensor)
    if memory is None:
        raise InvalidIRError("no_memory_type", tensor=tensor)
    if (other := program[buffer].memory) != memory:
        raise InvalidIRError(
            "alias_memory", tensor=tensor, memory=memory, buffer=buffer, other=other
        )
