#include "passes/tile_graph_pass/graph_partition/n_buffer_merge.h"

namespace npu::tile_fwk {
Status NBufferMerge::RunOnFunction(Function& function)
{
    int width = MergeWidth(function);
    for (auto& op : function.Operations()) {
        op->UpdateSubgraphID(op->GetSubgraphID() / width);
    }
    function.SetTotalSubGraphCount((function.GetTotalSubGraphCount() + width - 1) / width);
    APASS_LOG_INFO_F(Elements::Function, "Merged subgraphs in groups of %d.", width);
    return SUCCESS;
}

int NBufferMerge::MergeWidth(Function& function)
{
    const auto& setting = function.paramConfigs_.vecNBufferSetting;
    auto forAll = setting.find(-1);
    return forAll == setting.end() ? 1 : std::max(1, static_cast<int>(forAll->second));
}
} // namespace npu::tile_fwk
