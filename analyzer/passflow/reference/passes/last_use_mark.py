"""Mark the last vector operation that reads each buffer: after it, the data need not be kept."""

from msgspec.structs import replace

from passflow.reference.ir import Op, Program
from passflow.reference.leaves import is_vector, leaves


def run(program: Program) -> None:
    for index, task in enumerate(leaves(program)):
        last = {program.buffer(t): op for op in task.ops for t in (op.out, *op.ins)}
        # Another pipe may still be reading when the vector unit is done.
        shared = {program.buffer(t) for op in task.ops if not is_vector(op) for t in op.ins}
        final = {buffer: op for buffer, op in last.items() if buffer not in shared}
        marked = (_marked(program, i, final) if isinstance(i, Op) else i for i in task.body)
        program.set_body(index, marked)


def _marked(program: Program, op: Op, final: dict[int, Op]) -> Op:
    dead = (tensor for tensor in dict.fromkeys(op.ins) if final.get(program.buffer(tensor)) is op)
    return replace(op, last_use=tuple(dead))
