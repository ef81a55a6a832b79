"""The kernels. Each builds a tensor graph and returns the same computation in NumPy."""

from collections.abc import Callable

import numpy as np

from passflow.reference.arithmetic import Array
from passflow.reference.builder import Builder, Formula


def add(k: Builder, rows: int = 32, columns: int = 32) -> Formula:
    k.vector_tile = (16, 32)
    k.output("c", k.vector("add", k.input("a", (rows, columns)), k.input("b", (rows, columns))))
    return lambda a, b: {"c": a + b}


def softmax(k: Builder, rows: int = 32, columns: int = 64) -> Formula:
    k.vector_tile = (16, 64)
    k.output("y", _softmax_graph(k, k.input("x", (rows, columns))))
    return lambda x: {"y": _softmax(x)}


def matmul(k: Builder, rows: int = 64, columns: int = 64) -> Formula:
    k.cube_tile = (32, 32, 64)
    a, b = k.input("a", (rows, columns), "fp16"), k.input("b", (columns, columns), "fp16")
    k.output("c", k.matmul(a, b))
    return lambda a, b: {"c": a @ b}


def mix(k: Builder, rows: int = 64, columns: int = 64) -> Formula:
    """Cube and vector work, with a reshape and bf16 arithmetic."""
    k.cube_tile, k.vector_tile = (32, 32, 64), (32, 64)
    folded = (rows, 2, columns // 2)
    a, b = k.input("a", (rows, columns), "fp16"), k.input("b", (columns, columns), "fp16")
    r = k.input("r", folded, "bf16")
    m = k.reshape(k.vector("exp", k.matmul(a, b)), folded)
    k.vector_tile = (32, 2, 32)
    k.output("c", k.vector("add", m, k.vector("cast", k.vector("add", r, r), dtype="fp32")))
    return lambda a, b, r: {"c": np.exp(a @ b).reshape(folded) + (r + r)}


def attention(k: Builder, rows: int = 16, columns: int = 32) -> Formula:
    """Cube, vector, cube."""
    k.cube_tile, k.vector_tile = (16, 64, 64), (16, 64)
    scores = k.matmul(k.input("q", (rows, 16)), k.input("keys", (16, columns)))
    k.output("o", k.matmul(_softmax_graph(k, scores), k.input("v", (columns, 16))))
    return lambda q, keys, v: {"o": _softmax(q @ keys) @ v}


def split_k(k: Builder, rows: int = 16, columns: int = 64) -> Formula:
    """A matmul whose reduction is shared between cores."""
    k.cube_tile, k.vector_tile = (16, 32, 16), (16, 16)
    product = k.matmul(k.input("a", (rows, columns)), k.input("b", (columns, 16)), split_k=True)
    k.output("c", k.vector("exp", product))
    return lambda a, b: {"c": np.exp(a @ b)}


def gated(k: Builder, rows: int = 16, columns: int = 16) -> Formula:
    """Vector work that is written before a matmul, but must wait for it."""
    k.cube_tile, k.vector_tile = (16, 64, 64), (16, 64)
    gate = k.vector("exp", k.input("g", (rows, columns)))
    product = k.matmul(k.input("x", (rows, columns)), k.input("w", (columns, columns)))
    k.output("y", k.vector("mul", gate, product))
    return lambda g, x, w: {"y": np.exp(g) * (x @ w)}


def dynamic(k: Builder, rows: int = 32, columns: int = 16) -> Formula:
    """The number of rows is known only at launch. The rest of the output must stay untouched."""
    k.vector_tile = (8, 64)
    used = rows * 2 // 3
    x = k.input("x", (rows, columns), valid=k.valid_rows("x_rows", used))
    k.output("y", k.vector("exp", x))
    return lambda x: {"y": np.where(np.arange(rows)[:, None] < used, np.exp(x), np.nan)}


def redundant(k: Builder, rows: int = 16, columns: int = 16) -> Formula:
    """Reshapes that cancel, a slice of a slice, a cast to the same type, the same exp twice."""
    k.vector_tile = (16, 64)
    x = k.view(k.input("x", (rows + 2, columns)), (1, 0), (rows + 1, columns))
    x = k.vector("cast", k.view(x, (1, 0), (rows, columns)))
    y = k.vector("mul", k.vector("exp", x), k.vector("exp", x))
    y = k.reshape(k.reshape(y, (columns, rows)), (rows, columns))
    k.output("y", k.stack(k.vector("add", y, x), k.vector("sub", y, x)))
    return lambda x: {"y": np.vstack([np.exp(2 * x[2:]) + x[2:], np.exp(2 * x[2:]) - x[2:]])}


def relayout(k: Builder, rows: int = 16, columns: int = 16) -> Formula:
    """An output that is an input in another shape."""
    k.output("y", k.reshape(k.input("x", (rows, columns)), (columns, rows)))
    return lambda x: {"y": x.reshape(columns, rows)}


def retile(k: Builder, rows: int = 16, columns: int = 32) -> Formula:
    """Small tiles read parts of a large one, and all of them the same row of biases."""
    k.vector_tile = (16, 64)
    e = k.vector("exp", k.input("x", (rows, columns)))
    k.vector_tile = (8, 64)
    biased = k.vector("add", k.input("z", (rows, columns)), k.input("bias", (1, columns)))
    k.output("y", k.vector("exp", e))
    k.output("w", biased)
    return lambda x, z, bias: {"y": np.exp(np.exp(x)), "w": z + bias}


def residual(k: Builder, rows: int = 16, columns: int = 16) -> Formula:
    """A vector result is needed both before and after a matmul."""
    k.cube_tile, k.vector_tile = (16, 64, 64), (16, 64)
    e = k.vector("exp", k.input("x", (rows, columns)))
    k.output("y", k.vector("add", e, k.matmul(e, k.input("w", (columns, columns)))))
    return lambda x, w: {"y": np.exp(x) + np.exp(x) @ w}


def diamond(k: Builder, rows: int = 16, columns: int = 16) -> Formula:
    """A product goes two ways that meet again; only one of them waits for vector work."""
    k.cube_tile, k.vector_tile = (16, 64, 64), (8, 64)
    x, a = k.input("x", (rows, columns)), k.input("a", (rows, columns))
    u, v = k.input("u", (columns, rows)), k.input("v", (columns, rows))
    e = k.vector("exp", x)
    p = k.matmul(a, k.input("b", (columns, columns)))
    right = k.matmul(p, u)
    k.vector_tile = (16, 64)
    k.output("y", k.matmul(k.matmul(k.vector("mul", p, e), v), right))
    return lambda x, a, b, u, v: {"y": ((a @ b) * np.exp(x)) @ v @ (a @ b @ u)}


def parts(k: Builder, rows: int = 16, columns: int = 16) -> Formula:
    """A tensor is written in small parts, and read in larger ones."""
    k.vector_tile = (4, 64)
    shape = (rows, columns)
    upper, lower = k.vector("exp", k.input("a", shape)), k.vector("exp", k.input("b", shape))
    both = k.write({(0, 0): upper, (rows, 0): lower}, (2 * rows, columns))
    k.vector_tile = (8, 64)
    k.output("y", k.vector("rowsum", both))
    return lambda a, b: {"y": np.exp(np.vstack([a, b])).sum(-1, keepdims=True)}


def scatter(k: Builder, rows: int = 6, columns: int = 16) -> Formula:
    """Some rows of a cache are replaced in place. Each tensor is a single tile."""
    chosen = list(range(0, rows, 4))
    cache, new = k.input("cache", (rows, columns)), k.input("new", (len(chosen), columns))
    k.output("y", k.scatter(cache, k.indices("at", chosen), new))

    def formula(cache: Array, at: Array, new: Array) -> dict[str, Array]:
        updated = cache.copy()
        updated[chosen] = new
        return {"y": updated}

    return formula


def concat(k: Builder, rows: int = 8, columns: int = 16) -> Formula:
    """Rotary embedding's shape: part of each row is changed, and joined to the rest again."""
    k.vector_tile = (8, 64)
    x = k.input("x", (rows, 2 * columns))
    left = k.vector("exp", k.view(x, (0, 0), (rows, columns)))
    turned = k.vector("mul", k.input("cos", (rows, columns)), left)
    k.output("y", k.concat(k.view(x, (0, columns), (rows, columns)), turned))
    return lambda x, cos: {"y": np.hstack([x[:, columns:], cos * np.exp(x[:, :columns])])}


def repeat(k: Builder, rows: int = 8, columns: int = 16) -> Formula:
    """One product, in another shape, fills both halves of the result."""
    k.cube_tile = (16, 64, 64)
    product = k.matmul(k.input("x", (rows, columns)), k.input("w", (columns, 16)))
    half = k.reshape(product, (2 * rows, 8))
    k.output("y", k.stack(half, half))
    return lambda x, w: {"y": np.vstack([(x @ w).reshape(-1, 8)] * 2)}


def unaligned(k: Builder, rows: int = 3, columns: int = 10) -> Formula:
    """Rows that fill no whole block, and a reshape of them."""
    k.vector_tile = (64, 64)
    turned = k.reshape(k.vector("exp", k.input("x", (rows, columns))), (columns, rows))
    k.output("y", k.vector("add", turned, turned))
    return lambda x: {"y": 2 * np.exp(x).reshape(columns, rows)}


def spill(k: Builder, rows: int = 96, columns: int = 128) -> Formula:
    """The whole is larger than UB, and so are the tiles that one core needs at once."""
    k.vector_tile = (32, 128)
    powers = [k.vector("exp", k.input("x", (rows, columns)))]
    while len(powers) < 5:
        powers.append(k.vector("mul", powers[-1], powers[-1]))
    total = powers.pop()
    while powers:
        total = k.vector("add", powers.pop(), total)
    k.output("y", total)
    return lambda x: {"y": np.sum([np.exp(x * 2**power) for power in range(5)], axis=0)}


def conv(k: Builder, rows: int = 16, columns: int = 16) -> Formula:
    """A 1x1 convolution. The pixel count arrives at launch, but is always the same."""
    k.cube_tile = (16, 64, 64)
    pixels = k.input("x", (rows, columns), valid=k.valid_rows("pixels", rows, constant=True))
    k.output("y", k.conv(pixels, k.input("w", (columns, columns))))
    return lambda x, w: {"y": x @ w.T}


def _softmax_graph(k: Builder, x: int) -> int:
    e = k.vector("exp", k.vector("sub", x, k.vector("rowmax", x)))
    return k.vector("div", e, k.vector("rowsum", e))


def _softmax(x: Array) -> Array:
    e = np.exp(x - x.max(-1, keepdims=True))
    return np.asarray(e / e.sum(-1, keepdims=True))


_ALL = (
    add,
    softmax,
    matmul,
    mix,
    attention,
    split_k,
    gated,
    dynamic,
    redundant,
    relayout,
    retile,
    residual,
    diamond,
    parts,
    scatter,
    concat,
    repeat,
    unaligned,
    spill,
    conv,
)
KERNELS: dict[str, Callable[..., Formula]] = {kernel.__name__: kernel for kernel in _ALL}
