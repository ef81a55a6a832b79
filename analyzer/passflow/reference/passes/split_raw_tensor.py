"""Give each tile storage of its own size, in place of that of the whole tensor."""

from passflow.reference.chip import padded
from passflow.reference.ir import Program


def run(program: Program) -> None:
    for op in program.every_op():
        if (tile := program[op.out]).raw:
            # Padding up to the end of a row's last block belongs to the tile.
            width = padded(tile.shape[-1], tile.item_bytes)
            raw = (
                *tile.shape[:-1],
                width if tile.memory and width == tile.raw[-1] else tile.shape[-1],
            )
            program.update(op.out, raw=() if raw == tile.shape else raw)
