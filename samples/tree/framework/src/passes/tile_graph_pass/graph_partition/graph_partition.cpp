#include "passes/tile_graph_pass/graph_partition/graph_partition.h"
#include "passes/pass_check/graph_checker.h"

namespace npu::tile_fwk {
Status GraphPartition::RunOnFunction(Function& function)
{
    int count = ColorOperations(function, function.paramConfigs_.sgPgLowerBound);
    function.SetTotalSubGraphCount(count);
    APASS_LOG_INFO_F(Elements::Function, "Partitioned the graph into %d subgraphs.", count);
    return SUCCESS;
}

// A subgraph ends where a result goes back to DDR, once it has done enough work.
int GraphPartition::ColorOperations(Function& function, int lowerBound)
{
    int color = 0;
    int64_t work = 0;
    for (auto& op : function.Operations()) {
        op->UpdateSubgraphID(color);
        LogicalTensorPtr result = op->GetOOperands()[0];
        work += result->Length();
        if (work >= lowerBound && result->GetMemoryTypeOriginal() == MemoryType::MEM_DEVICE_DDR) {
            color++;
            work = 0;
        }
    }
    return work == 0 ? color : color + 1;
}

Status GraphPartition::PreCheck(Function& function) { return GraphChecker::CheckMemoryTypes(function); }

Status GraphPartition::PostCheck(Function& function) { return GraphChecker::CheckSubgraphIds(function); }
} // namespace npu::tile_fwk
