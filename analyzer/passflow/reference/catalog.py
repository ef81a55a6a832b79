"""Which of PyPTO's passes are modelled, and by which module of `passes`."""

MODULES = {
    "RemoveRedundantReshape": "remove_redundant_reshape",
    "AutoCast": "auto_cast",
    "InferMemoryConflict": "infer_memory_conflict",
    "ExpandFunction": "expand_function",
    "MergeViewAssemble": "merge_view_assemble",
    "SplitReshape": "split_reshape",
    "SplitLargeFanoutTensor": "split_large_fanout_tensor",
    "DuplicateOp": "duplicate_op",
    "AssignMemoryType": "assign_memory_type",
    "RemoveRedundantOp": "remove_redundant_op",
    "ProcessAtomic": "process_atomic",
    "SplitK": "process_atomic",  # its older name
    "GraphPartition": "graph_partition",
    "NBufferMerge": "n_buffer_merge",
    "L1CopyInReuseMerge": "l1_copy_in_reuse_merge",
    "ReduceCopyMerge": "reduce_copy_merge",
    "IntraSubgraphAdapter": "intra_subgraph_adapter",
    "GenerateMoveOp": "generate_move_op",
    "CommonOperationEliminate": "common_operation_eliminate",
    "ReplaceTensor": "replace_tensor",
    "PreGraphProcess": "pre_graph_process",
    "InferDynShape": "infer_dyn_shape",
    "SubgraphToFunction": "subgraph_to_function",
    "InferParamIndex": "infer_param_index",
    "SrcDstBufferMerge": "src_dst_buffer_merge",
    "AddAlloc": "add_alloc",
    "OoOSchedule": "ooo_schedule",
    "RemoveAlloc": "remove_alloc",
    "InsertSync": "insert_sync",
    "MixSubgraphSplit": "mix_subgraph_split",
    "GlobalMemoryReuse": "global_memory_reuse",
    "CodegenPreproc": "codegen_preproc",
}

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
}
