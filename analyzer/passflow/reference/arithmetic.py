"""What each operation computes, and how values lie in bytes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from passflow.reference.ir import READS_PART, WRITES_PART, DType, Op, Shape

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
    if op.code in READS_PART:
        ins = [ins[0][_part(op.offset, out.shape)]]
    elif op.code in WRITES_PART:
        out = out[_part(op.offset, ins[0].shape)]
    values = [decode(stored) for stored in ins]
    result = _COMPUTE[op.code](*values) if op.code in _COMPUTE else values[0].reshape(out.shape)
    if op.atomic:
        result = result + decode(out)
    out[:rows] = encode(result, dtype)[:rows]


def _part(offset: Shape, shape: Shape) -> tuple[slice, ...]:
    return tuple(slice(at, at + size) for at, size in zip(offset, shape, strict=True))
