"""Make a leaf function of each subgraph, and a root function that calls them by number."""

from passflow.reference.ir import Program, Task, UnfitError
from passflow.reference.leaves import link
from passflow.reference.rewriting import require_graph
from passflow.reference.subgraphs import feeders, members


def run(program: Program) -> None:
    require_graph(program)
    subgraphs = members(program)
    owner = {op.out: op.subgraph for op in program.ops}
    for op in program.rewrite():
        for tensor in (*op.ins, op.out):
            _check_storage(program, tensor)
            memory = program[tensor].memory
            if memory != "DDR" and owner[tensor] != op.subgraph:
                raise UnfitError(
                    f"%{tensor} crosses between subgraphs in {memory}; only DDR can be passed",
                    f"%{tensor} 在 {memory} 中跨越子图边界，而函数之间只能通过 DDR 传递数据",
                )
    program.tasks = [Task(tuple(subgraphs[number]), number) for number in sorted(subgraphs)]
    link(program)


def pre_check(program: Program) -> None:
    for subgraph, sources in feeders(program).items():
        if (last := max(sources, default=-1)) > subgraph:
            raise UnfitError(
                f"subgraph {subgraph} reads from subgraph {last}, which comes later",
                f"子图 {subgraph} 读取了排在它之后的子图 {last} 的结果",
            )


def _check_storage(program: Program, tensor: int) -> None:
    memory, buffer = program[tensor].memory, program.buffer(tensor)
    if memory is None:
        raise UnfitError(f"%{tensor} has no memory type", f"%{tensor} 没有内存类型")
    if (other := program[buffer].memory) != memory:
        raise UnfitError(
            f"%{tensor} is in {memory}, but shares the storage of %{buffer} in {other}",
            f"%{tensor} 位于 {memory}，却与 {other} 中的 %{buffer} 共用内存",
        )
