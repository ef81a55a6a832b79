#include "passes/tile_graph_pass/data_path/intra_subgraph_adapter.h"
#include "passes/pass_check/graph_checker.h"
#include "passes/pass_utils/graph_utils.h"

namespace npu::tile_fwk {
Status IntraSubgraphAdapter::RunOnFunction(Function& function)
{
    for (auto& op : function.Operations()) {
        for (size_t i = 0; i < op->GetIOperands().size(); i++) {
            Operation* producer = GraphUtils::FindProducer(function, op->GetIOperands()[i]);
            if (producer != nullptr && producer->GetSubgraphID() != op->GetSubgraphID()) {
                RouteThroughDdr(function, *op, i);
            }
        }
    }
    return SUCCESS;
}

void IntraSubgraphAdapter::RouteThroughDdr(Function& function, Operation& consumer, size_t input)
{
    LogicalTensorPtr crossing = consumer.GetIOperands()[input];
    if (crossing->GetMemoryTypeOriginal() != MemoryType::MEM_DEVICE_DDR) {
        Operation& view = GraphUtils::InsertBefore(function, consumer, input, Opcode::OP_VIEW);
        view.GetOOperands()[0]->SetMemoryTypeOriginal(crossing->GetMemoryTypeOriginal());
        crossing->SetMemoryTypeOriginal(MemoryType::MEM_DEVICE_DDR);
    }
}

Status IntraSubgraphAdapter::PreCheck(Function& function) { return GraphChecker::CheckSubgraphIds(function); }
} // namespace npu::tile_fwk
