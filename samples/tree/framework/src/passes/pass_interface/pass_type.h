#pragma once
#include <map>

namespace npu::tile_fwk {
enum class PassName {
    LOOP_UNROLL,
    AUTO_CAST,
    EXPAND_FUNCTION,
    ASSIGN_MEMORY_TYPE,
    REMOVE_REDUNDANT_OP,
    GRAPH_PARTITION,
    N_BUFFER_MERGE,
    INTRA_SUBGRAPH_ADAPTER,
    GENERATE_MOVE_OP,
    PRE_GRAPH_PROCESS,
    INFER_DYN_SHAPE,
    SUBGRAPH_TO_FUNCTION,
    INFER_PARAM_INDEX,
    ADD_ALLOC,
    OOO_SCHEDULE,
    INSERT_SYNC,
    MIX_SUBGRAPH_SPLIT,
    GLOBAL_MEMORY_REUSE,
    CODEGEN_PREPROC,
    DYN_ATTR_TO_STATIC,
    NOT_DEFINED
};

inline const std::map<PassName, const char*> kPassNameStringMap = {
    {PassName::LOOP_UNROLL, "LoopUnroll"},
    {PassName::AUTO_CAST, "AutoCast"},
    {PassName::EXPAND_FUNCTION, "ExpandFunction"},
    {PassName::ASSIGN_MEMORY_TYPE, "AssignMemoryType"},
    {PassName::REMOVE_REDUNDANT_OP, "RemoveRedundantOp"},
    {PassName::GRAPH_PARTITION, "GraphPartition"},
    {PassName::N_BUFFER_MERGE, "NBufferMerge"},
    {PassName::INTRA_SUBGRAPH_ADAPTER, "IntraSubgraphAdapter"},
    {PassName::GENERATE_MOVE_OP, "GenerateMoveOp"},
    {PassName::PRE_GRAPH_PROCESS, "PreGraphProcess"},
    {PassName::INFER_DYN_SHAPE, "InferDynShape"},
    {PassName::SUBGRAPH_TO_FUNCTION, "SubgraphToFunction"},
    {PassName::INFER_PARAM_INDEX, "InferParamIndex"},
    {PassName::ADD_ALLOC, "AddAlloc"},
    {PassName::OOO_SCHEDULE, "OoOSchedule"},
    {PassName::INSERT_SYNC, "InsertSync"},
    {PassName::MIX_SUBGRAPH_SPLIT, "MixSubgraphSplit"},
    {PassName::GLOBAL_MEMORY_REUSE, "GlobalMemoryReuse"},
    {PassName::CODEGEN_PREPROC, "CodegenPreproc"},
    {PassName::DYN_ATTR_TO_STATIC, "DynAttrToStatic"},
    {PassName::NOT_DEFINED, "NotDefined"},
};

inline const char* PassNameStr(PassName name) { return kPassNameStringMap.at(name); }
} // namespace npu::tile_fwk
