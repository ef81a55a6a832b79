"""What each model does to the graph, in the opcodes of PyPTO. A test holds the two together."""

from typing import NamedTuple

from passflow.reference.results import RewriteKind

ANY = "*"


class Rewrites(NamedTuple):
    """Opcodes, separated by spaces. As in the C++, removing dead code is no rewrite."""

    adds: str = ""
    deletes: str = ""
    never_adds: str = ""
    """With `never_deletes`: what the real pass was seen to do, and the model leaves out."""
    never_deletes: str = ""

    def made(self) -> list[tuple[RewriteKind, str]]:
        return _pairs(self.adds, self.deletes)

    def left_out(self) -> list[tuple[RewriteKind, str]]:
        return _pairs(self.never_adds, self.never_deletes)


def _pairs(adds: str, deletes: str) -> list[tuple[RewriteKind, str]]:
    kinds: dict[RewriteKind, str] = {"adds": adds, "deletes": deletes}
    return [(kind, opcode) for kind, opcodes in kinds.items() for opcode in opcodes.split()]


_ALLOCS = "UB_ALLOC L1_ALLOC L0A_ALLOC L0B_ALLOC L0C_ALLOC"

REWRITES = {
    "infer_tensor_format": Rewrites("NCHW2Fractal_Z"),
    "remove_redundant_reshape": Rewrites(deletes="RESHAPE"),
    "auto_cast": Rewrites("CAST"),
    "infer_memory_conflict": Rewrites("REGISTER_COPY"),
    "remove_undriven_view": Rewrites("ASSEMBLE", "VIEW"),
    "expand_function": Rewrites("VIEW ASSEMBLE A_MULACC_B REDUCE_ACC", never_adds=ANY),
    "merge_view_assemble": Rewrites("VIEW ASSEMBLE", "VIEW ASSEMBLE"),
    "split_reshape": Rewrites("RESHAPE"),
    "split_large_fanout_tensor": Rewrites("ASSEMBLE"),
    "duplicate_op": Rewrites("VIEW"),
    "assign_memory_type": Rewrites("VIEW ASSEMBLE"),
    "infer_discontinuous_input": Rewrites("VIEW"),
    "remove_redundant_op": Rewrites(),
    "insert_op_for_view_assemble": Rewrites("VIEW ASSEMBLE"),
    "process_atomic": Rewrites(deletes="REDUCE_ACC"),
    "l1_copy_in_reuse_merge": Rewrites(deletes="VIEW"),
    "intra_subgraph_adapter": Rewrites("VIEW ASSEMBLE"),
    "generate_move_op": Rewrites("COPY_IN COPY_OUT L1_TO_L0A L1_TO_L0B L0C_COPY_UB UB_COPY_L1"),
    "axis_combine": Rewrites("BRCB"),
    "remove_unaligned_reshape": Rewrites("COPY_OUT RESHAPE COPY_IN"),
    "subgraph_to_function": Rewrites("CALL"),
    "add_alloc": Rewrites(_ALLOCS),
    "ooo_schedule": Rewrites("COPY_OUT COPY_IN"),
    "remove_alloc": Rewrites(deletes=_ALLOCS),
    "insert_sync": Rewrites("SYNC_SRC SYNC_DST"),
    "mix_subgraph_split": Rewrites("CALL", "CALL"),
}
"""By module. One that is not here adds and deletes nothing."""
