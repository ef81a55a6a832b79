"""The IR as text."""

from passflow.reference.ir import Flag, Op, Program


def show(program: Program) -> str:
    lines = [
        f"{tensor.role} {tensor.name} = %{index} : {_type(program, index)}"
        for index, tensor in enumerate(program.tensors)
        if tensor.role
    ]
    for op in program.ops:
        lines.append(_line(program, op) + ("" if op.subgraph is None else f"  g{op.subgraph}"))
    for index, task in enumerate(program.tasks):
        parameters = ", ".join(
            (
                *(f"%{tensor}" for tensor in task.pointers),
                *task.scalars,
                *(f"{symbol}={value}" for symbol, value in task.constants),
            )
        )
        after = f" after {', '.join(map(str, task.after))}" if task.after else ""
        lines.append(f"task {index} = leaf {task.cluster}({parameters}){after}:")
        lines += ("  " + _line(program, item) for item in task.body)
    return "\n".join(lines)


def _line(program: Program, item: Op | Flag) -> str:
    if isinstance(item, Flag):
        return f"{item.code} flag {item.number} on {item.pipe}"
    words = (
        f"{item}({', '.join(f'%{tensor}' for tensor in item.ins)})",
        f"at {list(item.at)}" if any(item.at) else "",
        f"tile {list(item.tile)}" if item.tile else "",
        f"to {item.to}" if item.to and not program[item.out].memory else "",
        "split_k" if item.split_k else "",
        "atomic" if item.atomic else "",
        f"fractal {list(item.fractal)}" if item.fractal else "",
        f"loop {item.loop}" if item.loop is not None else "",
        *(f"last_use %{tensor}" for tensor in item.last_use),
        f": {_type(program, item.out)}",
    )
    return " ".join(filter(None, words))


def _type(program: Program, index: int) -> str:
    tensor = program[index]
    words = (
        f"{tensor.dtype}{list(tensor.shape)}",
        f"raw {list(tensor.raw)}" if tensor.raw else "",
        tensor.format if tensor.format != "ND" else "",
        tensor.memory,
        f"@{tensor.address}" if tensor.address is not None else "",
        f"in %{tensor.alias[0]}+{tensor.alias[1]}" if tensor.alias else "",
        f"rows<{tensor.valid.symbol}-{tensor.valid.first}" if tensor.valid else "",
        "zeroed" if tensor.zeroed else "",
        "" if tensor.linked else "unlinked",
    )
    return " ".join(filter(None, words))
