"""Which of PyPTO's passes are modelled, and by which module of `passes`."""

from passflow.model import Text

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

LEFT_OUT = {
    "CopyOutResolve": Text(
        "it changes nothing unless an option is set, and then only how soon a task may start",
        "未设置相应选项时它不做任何改动，设置后也只影响任务最早何时启动",
    ),
}
NO_MODEL = Text("the reference pipeline has no model of it", "参考流水线中没有它的模型")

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
