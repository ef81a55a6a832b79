"""Make the graph ready to be cut into functions.

Every matmul's result must be copied out of L0C, and subgraphs are numbered producers first.
"""

from passflow.reference.ir import TRANSFERS, Program, UnfitError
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
            raise UnfitError(f"the result of {op} is not in L0C", f"{op} 的结果不在 L0C 中")
        if not any(user.code == "matmul" or user.code in TRANSFERS for user in read_by[op.out]):
            raise UnfitError(
                f"no copy takes the result of {op} out of L0C",
                f"没有搬运算子把 {op} 的结果搬出 L0C",
            )
