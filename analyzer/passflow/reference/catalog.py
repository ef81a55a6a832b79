"""Which of PyPTO's passes are modelled, and by which module of `passes`."""

from passflow.model import message
from passflow.reference.results import Reason

MODULES = {
    "InferTensorFormat": "infer_tensor_format",
    "RemoveRedundantReshape": "remove_redundant_reshape",
    "AutoCast": "auto_cast",
    "InferMemoryConflict": "infer_memory_conflict",
    "RemoveUndrivenView": "remove_undriven_view",
    "ExpandFunction": "expand_function",
    "MergeViewAssemble": "merge_view_assemble",
    "SplitReshape": "split_reshape",
    "SplitRawTensor": "split_raw_tensor",
    "SplitLargeFanoutTensor": "split_large_fanout_tensor",
    "DuplicateOp": "duplicate_op",
    "AssignMemoryType": "assign_memory_type",
    "InferDiscontinuousInput": "infer_discontinuous_input",
    "RemoveRedundantOp": "remove_redundant_op",
    "InsertOpForViewAssemble": "insert_op_for_view_assemble",
    "ProcessAtomic": "process_atomic",
    "SplitK": "process_atomic",  # its older name
    "GraphPartition": "graph_partition",
    "NBufferMerge": "n_buffer_merge",
    "L1CopyInReuseMerge": "l1_copy_in_reuse_merge",
    "ReduceCopyMerge": "reduce_copy_merge",
    "IntraSubgraphAdapter": "intra_subgraph_adapter",
    "GenerateMoveOp": "generate_move_op",
    "CommonOperationEliminate": "common_operation_eliminate",
    "AxisCombine": "axis_combine",
    "PadLocalBuffer": "pad_local_buffer",
    "RemoveUnalignedReshape": "remove_unaligned_reshape",
    "ReplaceTensor": "replace_tensor",
    "PreGraphProcess": "pre_graph_process",
    "InferDynShape": "infer_dyn_shape",
    "SubgraphToFunction": "subgraph_to_function",
    "InferParamIndex": "infer_param_index",
    "SrcDstBufferMerge": "src_dst_buffer_merge",
    "AddAlloc": "add_alloc",
    "OoOSchedule": "ooo_schedule",
    "TuneTileOpSeqForVF": "tune_tile_op_seq_for_vf",
    "RemoveAlloc": "remove_alloc",
    "InsertSync": "insert_sync",
    "TuneSyncForVF": "tune_sync_for_vf",
    "MixSubgraphSplit": "mix_subgraph_split",
    "LastUseMark": "last_use_mark",
    "GlobalMemoryReuse": "global_memory_reuse",
    "CodegenPreproc": "codegen_preproc",
    "DynAttrToStatic": "dyn_attr_to_static",
    "LoopaxesProc": "loopaxes_proc",
}

IDLE_BY_DEFAULT = ("LoopUnroll", "CopyOutResolve")
"""These have no model on purpose: they do nothing unless an option is set."""

_VF = "global.pass.enable_vf"
SWITCHES = {
    "AxisCombine": ("operation.combine_axis",),
    "TuneTileOpSeqForVF": (_VF,),
    "TuneSyncForVF": (_VF,),
    "LoopaxesProc": (_VF, "global.pass.vf_opt_mark_for"),
}
"""A pass does nothing in a tree whose configuration has all its switches off."""

SHOWN_ON = {
    "SplitLargeFanoutTensor": "parts",
    "RemoveRedundantOp": "concat",
    "GraphPartition": "residual",
    "PadLocalBuffer": "unaligned",
    "PreGraphProcess": "gated",
    "TuneTileOpSeqForVF": "concat",
    "TuneSyncForVF": "concat",
    "GlobalMemoryReuse": "diamond",
}
"""The kernel for a pass's picture, where the first one that it changes says little."""

COUPLED_ARCHES = ("DAV_3510",)
SPLITS_MIXED_LEAVES = "MixSubgraphSplit"

# A tree that has no such pass at all does that work in a way that the model does not know.
# These lists only excuse a kernel from running; no pass and no experiment reads them.
EVERY_KERNEL_NEEDS = (
    "ExpandFunction",
    "AssignMemoryType",
    "GraphPartition",
    "GenerateMoveOp",
    "PreGraphProcess",
    "SubgraphToFunction",
    "AddAlloc",
    "OoOSchedule",
    "InsertSync",
    "CodegenPreproc",
)
KERNEL_NEEDS = {
    "mix": ("AutoCast",),
    "split_k": ("ProcessAtomic",),
    "dynamic": ("InferDynShape", "InferParamIndex"),
    "residual": ("IntraSubgraphAdapter",),
    "scatter": ("ReplaceTensor",),
    "unaligned": ("PadLocalBuffer", "RemoveUnalignedReshape"),
    "spill": ("SplitRawTensor",),
    "conv": ("InferTensorFormat",),
}


def acts(name: str, switches: dict[str, bool]) -> bool:
    return name not in SWITCHES or any(switches.get(key, False) for key in SWITCHES[name])


def why_not_modelled(name: str) -> Reason:
    idle = name in IDLE_BY_DEFAULT
    return Reason.of(message("reference.result.idle" if idle else "reference.result.no_model"))
