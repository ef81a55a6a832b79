"""What each operation computes, and how values lie in bytes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from passflow.reference.ir import ELEMENTWISE, READS_PART, WRITES_PART, DType, Op, Shape

Array = NDArray[Any]

# NumPy has no bf16: it is kept as the upper half of an fp32.
STORED: dict[DType, Any] = {"fp32": np.float32, "fp16": np.float16, "bf16": np.uint16}

_COMPUTE: dict[str, Callable[..., Array]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "exp": np.exp,
    "rowmax": lambda x: x.max(-1, keepdims=True),
    "rowsum": lambda x: x.sum(-1, keepdims=True),
    "matmul": lambda a, b, total=0: a @ b + total,
    "brcb": lambda column: column,
    "trans_data": np.transpose,
    "reduce_acc": lambda first, *rest: sum(rest, first),
}


def encode(values: Array, dtype: DType) -> Array:
    if dtype == "bf16":
        return (np.ascontiguousarray(values, np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return values.astype(STORED[dtype], copy=False)


def decode(stored: Array) -> Array:
    if stored.dtype == np.uint16:
        return (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float32, copy=False)


def apply(op: Op, ins: list[Array], out: Array, dtype: DType, rows: int | None = None) -> None:
    """Execute an operation on stored values. With `rows`, only so many of them are written."""
    if op.code == "scatter":  # it writes the chosen rows, and no others
        chosen = np.nan_to_num(decode(ins[1])[:, 0]).clip(0, len(out) - 1).astype(int)
        out[chosen] = ins[2]
        return
    if op.code in READS_PART:
        ins = [ins[0][_part(op.at, out.shape)]]
    elif op.code in WRITES_PART:
        out = out[_part(op.at, ins[0].shape)]
    elif op.code in ELEMENTWISE:  # a narrower operand repeats one value in each row
        ins = [each if each.shape[-1] == out.shape[-1] else each[..., :1] for each in ins]
    values = [decode(stored) for stored in ins]
    result = _COMPUTE[op.code](*values) if op.code in _COMPUTE else values[0].reshape(out.shape)
    if op.atomic:
        result = result + decode(out)
    out[:rows] = encode(result, dtype)[:rows]


def _part(offset: Shape, shape: Shape) -> tuple[slice, ...]:
    return tuple(slice(at, at + size) for at, size in zip(offset, shape, strict=True))
