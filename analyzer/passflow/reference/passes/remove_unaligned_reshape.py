"""Do in DDR each reshape of a tensor in UB that has gaps between its rows.

A reshape only relabels bytes, and would take the gaps for data. DDR has none.
"""

from passflow.reference.ir import Op, Program, Tensor, origin


def run(program: Program) -> None:
    for op in program.rewrite():
        source, result = program[op.ins[0]], program[op.out]
        has_gaps = any(tensor.strided != tensor.shape for tensor in (source, result))
        if op.code == "reshape" and source.memory == result.memory == "UB" and has_gaps:
            _by_way_of_ddr(program, op)
        else:
            program.ops.append(op)


def _by_way_of_ddr(program: Program, op: Op) -> None:
    stored, shaped = (
        program.add(Tensor(program[tensor].shape, program[tensor].dtype, "DDR"))
        for tensor in (op.ins[0], op.out)
    )
    start, end = origin(program[stored].shape), origin(program[shaped].shape)
    program.update(op.out, alias=None)
    program.ops += (
        Op("copy_out", op.ins, stored, dma=start, subgraph=op.subgraph),
        Op("reshape", (stored,), shaped, subgraph=op.subgraph),
        Op("copy_in", (shaped,), op.out, dma=end, subgraph=op.subgraph),
    )
