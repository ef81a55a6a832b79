#include "passes/pass_mgr/pass_manager.h"
#include "passes/pass_mgr/pass_dependency.h"
#include "passes/pass_mgr/pass_registry.h"
#include "passes/tensor_graph_pass/loop_unroll.h"
#include "passes/tensor_graph_pass/auto_cast.h"
#include "passes/tensor_graph_pass/expand_function.h"
#include "passes/tile_graph_pass/data_path/assign_memory_type.h"
#include "passes/tile_graph_pass/graph_optimization/remove_redundant_op.h"
#include "passes/tile_graph_pass/graph_partition/graph_partition.h"
#include "passes/tile_graph_pass/graph_partition/n_buffer_merge.h"
#include "passes/tile_graph_pass/data_path/intra_subgraph_adapter.h"
#include "passes/tile_graph_pass/data_path/generate_move_op.h"
#include "passes/tile_graph_pass/graph_constraint/pre_graph/pre_graph.h"
#include "passes/tile_graph_pass/graph_constraint/infer_dyn_shape.h"
#include "passes/tile_graph_pass/subgraph_to_function.h"
#include "passes/block_graph_pass/infer_param_index.h"
#include "passes/block_graph_pass/schedule_ooo/pre_schedule/add_alloc.h"
#include "passes/block_graph_pass/schedule_ooo/schedule_ooo.h"
#include "passes/block_graph_pass/insert_sync.h"
#include "passes/block_graph_pass/mix_subgraph_split.h"
#include "passes/block_graph_pass/memory_reuse/global_memory_reuse.h"
#include "passes/block_graph_pass/codegen_preproc.h"
#include "passes/block_graph_pass/dyn_attr_to_static.h"

namespace npu::tile_fwk {
static std::vector<PassManager::PassEntry> MakeEntries(std::initializer_list<PassName> names)
{
    std::vector<PassManager::PassEntry> entries;
    for (PassName name : names) {
        entries.emplace_back(PassNameStr(name), name);
    }
    return entries;
}

void RegPass()
{
    REG_PASS(LoopUnroll);
    REG_PASS(AutoCast);
    REG_PASS(ExpandFunction);
    REG_PASS(AssignMemoryType);
    REG_PASS(RemoveRedundantOp);
    REG_PASS(GraphPartition);
    REG_PASS(NBufferMerge);
    REG_PASS(IntraSubgraphAdapter);
    REG_PASS(GenerateMoveOp);
    REG_PASS(PreGraphProcess);
    REG_PASS(InferDynShape);
    REG_PASS(SubgraphToFunction);
    REG_PASS(InferParamIndex);
    REG_PASS(AddAlloc);
    REG_PASS(OoOSchedule);
    REG_PASS(InsertSync);
    REG_PASS(MixSubgraphSplit);
    REG_PASS(GlobalMemoryReuse);
    REG_PASS(CodegenPreproc);
    REG_PASS(DynAttrToStatic);
}

void PassManager::RegDefaultStrategy()
{
    RegisterStrategy("PVC2_OOO", MakeEntries({
        PassName::AUTO_CAST,
        PassName::EXPAND_FUNCTION,
        PassName::ASSIGN_MEMORY_TYPE,
        PassName::REMOVE_REDUNDANT_OP,
        PassName::GRAPH_PARTITION,
        PassName::N_BUFFER_MERGE,
        PassName::INTRA_SUBGRAPH_ADAPTER,
        PassName::GENERATE_MOVE_OP,
        PassName::PRE_GRAPH_PROCESS,
        PassName::INFER_DYN_SHAPE,
        PassName::SUBGRAPH_TO_FUNCTION,
        PassName::INFER_PARAM_INDEX,
        PassName::ADD_ALLOC,
        PassName::OOO_SCHEDULE,
        PassName::INSERT_SYNC,
        PassName::MIX_SUBGRAPH_SPLIT,
        PassName::GLOBAL_MEMORY_REUSE,
        PassName::CODEGEN_PREPROC,
    }));
    RegisterStrategy("FunctionUnroll", MakeEntries({PassName::LOOP_UNROLL}));
    RegisterStrategy("ExecuteGraph", MakeEntries({PassName::DYN_ATTR_TO_STATIC}));
}

PassManager::PassManager()
{
    RegPass();
    RegDefaultStrategy();
}

void PassManager::RegisterStrategy(const std::string& strategy, const std::vector<PassEntry>& entries)
{
    std::vector<PassName> names;
    std::vector<PassEntry> unique;
    for (const PassEntry& entry : entries) {
        names.push_back(entry.passName);
        auto same = [&entry](const PassEntry& other) { return other.identifier == entry.identifier; };
        if (std::none_of(unique.begin(), unique.end(), same)) {
            unique.push_back(entry);
        }
    }
    PassDependency().CheckStrategyDependency(strategy, names);
    strategies_[strategy] = unique;
}

static bool ShouldTerminateAtStage(const std::string& identifier)
{
    static const std::map<std::string, int64_t> kPassToStageMap = {
        {"ExpandFunction", CS_TENSOR_GRAPH},
        {"SubgraphToFunction", CS_TILE_GRAPH},
    };
    auto stop = kPassToStageMap.find(identifier);
    return stop != kPassToStageMap.end() && stop->second == config::GetHostOption<int64_t>(COMPILE_STAGE);
}

Status PassManager::RunPass(Function& function, const std::string& strategy) const
{
    for (const PassEntry& entry : strategies_.at(strategy)) {
        if (ShouldTerminateAtStage(entry.identifier)) {
            return SUCCESS;
        }
        std::unique_ptr<Pass> pass = PassRegistry().at(PassNameStr(entry.passName))();
        const auto& arches = pass->GetSupportedArches();
        if (!arches.empty() && std::count(arches.begin(), arches.end(), CurrentArch()) == 0) {
            continue;
        }
        const char* name = entry.identifier.c_str();
        APASS_LOG_INFO_F(Elements::Function, "Apply pass <%s> on function: %s.", name, function.GetMagicName().c_str());
        if (pass->Run(function, config::GetPassConfigs(strategy, entry.identifier)) != SUCCESS) {
            APASS_LOG_ERROR_F(Elements::Function, "Run pass <%s> failed.", name);
            return FAILED;
        }
    }
    return SUCCESS;
}
} // namespace npu::tile_fwk
