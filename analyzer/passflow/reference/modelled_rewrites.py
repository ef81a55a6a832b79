"""What each model does to the graph, in the opcodes of PyPTO. A test holds the two together."""

from typing import NamedTuple

from passflow.reference.results import RewriteKind

ANY = "*"
RewriteKey = tuple[RewriteKind, str]


class Rewrites(NamedTuple):
    """Opcodes, separated by spaces."""

    adds: str = ""
    deletes: str = ""
    also_adds: str = ""
    """With `also_deletes`: the model does it, but in the C++ it need not show as a rewrite,
    because it is removal of dead code there, or the opcode is not named."""
    also_deletes: str = ""
    never_adds: str = ""
    """With `never_deletes`: the real pass was seen to do it, and the model leaves it out."""
    never_deletes: str = ""

    def expected(self) -> list[RewriteKey]:
        return _pairs(self.adds, self.deletes)

    def makes(self, key: RewriteKey) -> bool:
        return key in self.expected() or _holds(_pairs(self.also_adds, self.also_deletes), key)

    def leaves_out(self, key: RewriteKey) -> bool:
        return _holds(_pairs(self.never_adds, self.never_deletes), key)


def _holds(keys: list[RewriteKey], key: RewriteKey) -> bool:
    return key in keys or (key[0], ANY) in keys


def _pairs(adds: str, deletes: str) -> list[RewriteKey]:
    kinds: dict[RewriteKind, str] = {"adds": adds, "deletes": deletes}
    return [(kind, opcode) for kind, opcodes in kinds.items() for opcode in opcodes.split()]


_ALLOCS = "UB_ALLOC L1_ALLOC L0A_ALLOC L0B_ALLOC L0C_ALLOC"
_OTHER_ALLOCS = "REG_ALLOC BT_ALLOC FIX_ALLOC L0AMX_ALLOC L0BMX_ALLOC"
# Several passes end by merging chains of views and assembles; the models leave that to one pass.
_MERGE_ADDS, _MERGE_DELETES = "VIEW SLICE ASSEMBLE CONTRACT", "ASSEMBLE CONTRACT"

REWRITES = {
    "infer_tensor_format": Rewrites(
        adds="NCHW2Fractal_Z",
        never_adds="FAKE_TRANS NCHW2NC1HWC0 NC1HWC02NCHW "
        "NCDHW2NDC1HWC0 NDC1HWC02NCDHW NCDHW2FRACTAL_Z_3D",
        never_deletes="FAKE_TRANS",
    ),
    "remove_redundant_reshape": Rewrites(
        deletes="RESHAPE",
        never_adds=f"{_MERGE_ADDS} RESHAPE",
        never_deletes=f"{_MERGE_DELETES} VIEW",
    ),
    "auto_cast": Rewrites(adds="CAST"),
    "infer_memory_conflict": Rewrites(adds="REGISTER_COPY"),
    "remove_undriven_view": Rewrites(adds="ASSEMBLE", deletes="VIEW"),
    "expand_function": Rewrites(
        adds="VIEW ASSEMBLE REDUCE_ACC",
        also_adds="ADD SUB MUL DIV EXP CAST ROWMAX_SINGLE ROWSUM_SINGLE REGISTER_COPY SCATTER "
        "NCHW2Fractal_Z A_MUL_B A_MULACC_B",
        also_deletes=ANY,
        never_adds=ANY,
    ),
    "merge_view_assemble": Rewrites(
        adds="VIEW ASSEMBLE",
        deletes="ASSEMBLE",
        also_deletes="VIEW",
        never_adds="SLICE CONTRACT",
        never_deletes="CONTRACT",
    ),
    "split_reshape": Rewrites(
        adds="RESHAPE", also_deletes="RESHAPE ASSEMBLE VIEW", never_adds="ASSEMBLE CONTRACT"
    ),
    "split_large_fanout_tensor": Rewrites(
        adds="ASSEMBLE",
        also_deletes="ASSEMBLE",
        never_adds="VIEW SLICE CONTRACT",
        never_deletes="VIEW SLICE CONTRACT",
    ),
    "duplicate_op": Rewrites(adds="VIEW", never_adds="GATHER_IN_L1 SLICE"),
    "assign_memory_type": Rewrites(adds="VIEW ASSEMBLE", never_adds="CONVERT"),
    "infer_discontinuous_input": Rewrites(adds="VIEW", never_adds="ASSEMBLE"),
    "remove_redundant_op": Rewrites(
        also_deletes="VIEW RESHAPE CAST REGISTER_COPY",
        never_adds=_MERGE_ADDS,
        never_deletes=f"{_MERGE_DELETES} SLICE EXPAND",
    ),
    "insert_op_for_view_assemble": Rewrites(adds="VIEW ASSEMBLE"),
    "process_atomic": Rewrites(
        deletes="REDUCE_ACC",
        never_adds=f"{_MERGE_ADDS} ASSEMBLE_SSA",
        never_deletes=f"{_MERGE_DELETES} ATOMIC_RMW",
    ),
    "l1_copy_in_reuse_merge": Rewrites(deletes="VIEW", never_deletes="CONVERT"),
    "reduce_copy_merge": Rewrites(also_deletes="ASSEMBLE"),
    "intra_subgraph_adapter": Rewrites(adds="VIEW ASSEMBLE", never_adds="COPY_OUT"),
    "generate_move_op": Rewrites(
        adds="COPY_IN COPY_OUT L1_TO_L0A L1_TO_L0B L0C_COPY_UB UB_COPY_L1",
        never_adds="L1_TO_L0_AT L1_TO_L0_BT L1_TO_L0A_SCALE L1_TO_L0B_SCALE L1_COPY_IN_A_SCALE "
        "L1_COPY_IN_B_SCALE L0C_TO_L1 L1_TO_BT L1_TO_FIX_QUANT_PRE UB_COPY_ND2NZ",
        never_deletes="VIEW ASSEMBLE",
    ),
    "common_operation_eliminate": Rewrites(also_deletes=ANY),
    "axis_combine": Rewrites(adds="BRCB", never_adds="EXPAND"),
    "remove_unaligned_reshape": Rewrites(
        adds="COPY_OUT COPY_IN",
        also_adds="RESHAPE",
        also_deletes="RESHAPE",
        never_adds="RESHAPE_COPY_OUT RESHAPE_COPY_IN L0C_RESHAPE_COPY_OUT L1_RESHAPE_COPY_IN",
    ),
    "replace_tensor": Rewrites(never_adds="NOP COPY_OUT COPY_IN"),
    "pre_graph_process": Rewrites(
        never_adds=f"{_MERGE_ADDS} RESHAPE COPY_IN", never_deletes=f"{_MERGE_DELETES} VIEW RESHAPE"
    ),
    "subgraph_to_function": Rewrites(also_adds="CALL", never_adds="COPY_IN VIEW"),
    "add_alloc": Rewrites(adds=_ALLOCS, never_adds=_OTHER_ALLOCS),
    "ooo_schedule": Rewrites(
        adds="COPY_OUT COPY_IN",
        also_deletes=_ALLOCS,
        never_adds="UB_ALLOC L1_ALLOC RESHAPE ASSEMBLE L0C_COPY_UB_DUAL_DST",
        never_deletes="VIEW VIEW_TYPE RESHAPE UB_COPY_ND2NZ UB_COPY_L1 L0C_COPY_UB "
        f"L1_TO_L0A_SCALE L1_TO_L0B_SCALE {_OTHER_ALLOCS}",
    ),
    "remove_alloc": Rewrites(deletes=_ALLOCS, never_deletes=_OTHER_ALLOCS),
    "insert_sync": Rewrites(
        adds="SYNC_SRC SYNC_DST",
        never_adds="CV_SYNC_SRC CV_SYNC_DST BAR_V BAR_M BAR_ALL PHASE1 PHASE2 "
        "FFTS_CROSS_CORE_SYNC WAIT_FLAG_DEV",
        never_deletes="VIEW VIEW_TYPE ASSEMBLE RESHAPE NOP HUB",
    ),
    "mix_subgraph_split": Rewrites(adds="CALL", deletes="CALL"),
    "codegen_preproc": Rewrites(never_adds="VIEW"),
}
"""By module. One that is not here adds and deletes nothing."""
