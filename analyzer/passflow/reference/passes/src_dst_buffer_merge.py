"""Let an elementwise operation overwrite an operand that nothing else reads."""

from passflow.reference.ir import ELEMENTWISE, Program, Tensor
from passflow.reference.rewriting import consumers


def run(program: Program) -> None:
    for task in program.tasks:
        read_by = consumers(task.ops)
        # A tensor that already shares storage may be one face of data that is still needed.
        alone = {op.out for op in task.ops if not program[op.out].alias}
        for op in task.ops:
            if op.code not in ELEMENTWISE or op.out not in alone:
                continue
            result = program[op.out]
            for tensor in op.ins:
                operand = program[tensor]
                fits = _layout(operand) == _layout(result)
                if fits and tensor in alone and len(read_by[tensor]) == 1:
                    program.update(op.out, alias=(tensor, 0))
                    break


def _layout(tensor: Tensor) -> object:
    return tensor.shape, tensor.raw, tensor.dtype
