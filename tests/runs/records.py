"""Logs and dumps in PyPTO's format, for tests."""

import json

from tests.helpers import write


def line(message, thread=7, level="INFO "):
    return f"[{level}] PYPTO({thread}):2030-01-02 03:04:05.678 [toy.cpp:12][PASS]:[Toy]:{message}\n"


def apply(name, function="F_1", thread=7):
    return line(f"Apply pass <{name}> on function: {function}.", thread)


def runtime(name, function="F_1", thread=7, us=100):
    return line(f"The Runtime of pass {name} for program  function {function} is {us} us.", thread)


def skip(name, thread=7):
    return line(f"Pass [{name}] is skipped.", thread, "WARN ")


def fail(name, thread=7):
    return line(f"Run pass <{name}> failed.", thread, "ERROR")


def plan(names, strategy="Main", thread=7):
    listed = (line(f"Pass instance   <{name}> configs loaded.", thread) for name in names.split())
    return line(f"Strategy < {strategy} > is found.", thread) + "".join(listed)


def ran(names, function="F_1", thread=7):
    return "".join(apply(n, function, thread) + runtime(n, function, thread) for n in names.split())


def op(magic, opcode, **fields):
    return {"opmagic": magic, "opcode": opcode, "subgraphid": -1} | fields


def flow(magic, opcode, inputs=(), outputs=(), **fields):
    return op(magic, opcode, ioperands=list(inputs), ooperands=list(outputs), **fields)


def tensor(magic, **fields):
    return {"magic": magic, "shape": [4, 8]} | fields


def program(*operations, tensors=(), **fields):
    """A dump with every tensor that its operations use."""
    used = [t for each in operations for t in each["ioperands"] + each["ooperands"]]
    rows = {magic: tensor(magic) for magic in used} | {row["magic"]: row for row in tensors}
    return graph(operations, rows.values(), **fields)


def dump_states(root, start, steps, function="F_1"):
    """Passes in a row: {name: the graph after it}. None skips a pass, "" changes nothing."""
    for index, (name, after) in enumerate(steps.items()):
        if after is not None:
            dump(root, index, name, start, after or start, function)
            start = after or start
    return root


def graph(operations=(), tensors=(), magic=1, **fields):
    function = {"funcmagic": magic, "operations": list(operations), "tensors": list(tensors)}
    return json.dumps({"functions": [function | fields]})


EMPTY = graph()


def dump(root, index, name, before=EMPTY, after=EMPTY, function="F_1", part=""):
    """Write the dumps around one pass; None leaves that side out."""
    sides = {"Before": before, "After": after}
    folder, rest = f"Pass_{index:02d}_{name}", f"{index:03d}_{name}_{function}{part}.json"
    write(
        root, {f"{folder}/{side}_{rest}": text for side, text in sides.items() if text is not None}
    )


def dump_all(root, names, function="F_1"):
    """Unchanged dumps for these passes; a dash leaves its index out."""
    for index, name in enumerate(names.split()):
        if name != "-":
            dump(root, index, name, function=function)
