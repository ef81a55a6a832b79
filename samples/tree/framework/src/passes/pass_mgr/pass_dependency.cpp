#include "passes/pass_mgr/pass_dependency.h"

namespace npu::tile_fwk {
PassDependency::PassDependency()
{
    RegisterPreDependencies();
    RegisterSequenceDependencies();
}

void PassDependency::RegisterPreDependencies()
{
    auto require = [this](PassName pass, const std::vector<PassName>& earlier) { preDependencies_[pass] = earlier; };

    require(PassName::EXPAND_FUNCTION, {PassName::AUTO_CAST});
    require(PassName::GRAPH_PARTITION, {PassName::ASSIGN_MEMORY_TYPE});
    require(PassName::N_BUFFER_MERGE, {PassName::GRAPH_PARTITION});
    require(PassName::INTRA_SUBGRAPH_ADAPTER, {PassName::GRAPH_PARTITION});
    require(PassName::GENERATE_MOVE_OP, {PassName::GRAPH_PARTITION});
    require(PassName::SUBGRAPH_TO_FUNCTION,
            {PassName::GRAPH_PARTITION, PassName::PRE_GRAPH_PROCESS, PassName::INFER_DYN_SHAPE});
    require(PassName::INSERT_SYNC, {PassName::OOO_SCHEDULE});
}

void PassDependency::RegisterSequenceDependencies()
{
    auto chain = [this](PassName pass, const std::vector<PassName>& run) { sequenceDependencies_[pass] = run; };

    chain(PassName::GRAPH_PARTITION, {PassName::GRAPH_PARTITION, PassName::N_BUFFER_MERGE,
                                      PassName::INTRA_SUBGRAPH_ADAPTER, PassName::GENERATE_MOVE_OP});
}

// A broken rule is only logged: the strategy is registered all the same.
Status PassDependency::CheckStrategyDependency(const std::string& strategy, const std::vector<PassName>& passes)
{
    Status status = SUCCESS;
    for (auto at = passes.begin(); at != passes.end(); ++at) {
        const auto& run = sequenceDependencies_[*at];
        bool kept = std::mismatch(run.begin(), run.end(), at, passes.end()).first == run.end();
        for (PassName earlier : preDependencies_[*at]) {
            kept = kept && std::find(passes.begin(), at, earlier) != at;
        }
        if (!kept || (at != passes.begin() && *at == *(at - 1))) {
            APASS_LOG_WARN_F(Elements::Manager, "%s is out of place in %s.", PassNameStr(*at), strategy.c_str());
            status = WARNING;
        }
    }
    return status;
}
} // namespace npu::tile_fwk
