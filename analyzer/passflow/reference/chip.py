"""The modelled hardware. Its memories are smaller than an NPU's, as the kernels are."""

from typing import Literal

from passflow.model import Fact

Memory = Literal["DDR", "UB", "L1", "L0A", "L0B", "L0C"]
Route = tuple[Memory, Memory]

CAPACITY: dict[Memory, int] = {
    "UB": 64 << 10,
    "L1": 64 << 10,
    "L0A": 16 << 10,
    "L0B": 16 << 10,
    "L0C": 32 << 10,
}
ALIGNMENT = 32
"""A block: the bytes at whose multiples every buffer, and every row in UB, must start."""
VECTOR_CORES = 2
MATMUL_OPERANDS: tuple[Memory, ...] = ("L0A", "L0B", "L0C")

PIPES: dict[Route, str] = {
    ("DDR", "UB"): "vector.load",
    ("UB", "DDR"): "vector.store",
    ("DDR", "L1"): "cube.load",
    ("L1", "L0A"): "cube.move",
    ("L1", "L0B"): "cube.move",
    ("L0C", "DDR"): "cube.store",
    ("L0C", "UB"): "cube.store",
    ("UB", "L1"): "vector.store",
}
"""The DMA pipe, named core.unit, that serves each path between two memories."""

_BETWEEN_CORES = (("L0C", "UB"), ("UB", "L1"))


def padded(width: int, item_bytes: int) -> int:
    """The elements in the whole blocks that a row of this width needs."""
    block = ALIGNMENT // item_bytes
    return -(-width // block) * block


class Chip(Fact, frozen=True):
    coupled: bool = False
    """Cube and vector cores can hand data to each other on chip, as on DAV_3510."""

    def connects(self, source: Memory | None, target: Memory | None) -> bool:
        path = (source, target)
        return path in PIPES and (self.coupled or path not in _BETWEEN_CORES)
