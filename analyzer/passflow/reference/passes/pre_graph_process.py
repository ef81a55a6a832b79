"""Make the graph ready to be cut into functions.

Every matmul's result must be copied out of L0C, and subgraphs are numbered producers first.
"""

from passflow.reference.ir import TRANSFERS, InvalidIRError, Program
from passflow.reference.rewriting import consumers, require_graph
from passflow.reference.subgraphs import levels, renumber


def run(program: Program) -> None:
    require_graph(program)
    _trace_matmuls(program)
    level = levels(program)
    ordered = sorted(level, key=lambda subgraph: (level[subgraph], subgraph))
    renumber(program, {subgraph: number for number, subgraph in enumerate(ordered)})
    program.ops.sort(key=lambda op: op.subgraph or 0)


def _trace_matmuls(program: Program) -> None:
    read_by = consumers(program.ops)
    for op in program.ops:
        if op.code != "matmul":
            continue
        if program[op.out].memory != "L0C":
            raise InvalidIRError("not_l0c", op=op)
        if not any(user.code == "matmul" or user.code in TRANSFERS for user in read_by[op.out]):
            raise InvalidIRError("left_in_l0c", op=op)
