#include "passes/tile_graph_pass/graph_optimization/remove_redundant_op.h"
#include "passes/pass_utils/graph_utils.h"

namespace npu::tile_fwk {
Status RemoveRedundantOp::RunOnFunction(Function& function)
{
    for (auto& op : function.Operations()) {
        for (size_t i = 0; i < op->GetIOperands().size(); i++) {
            Operation* producer = GraphUtils::FindProducer(function, op->GetIOperands()[i]);
            if (producer != nullptr && IsIdleView(*producer)) {
                op->ReplaceIOperand(i, producer->GetIOperands()[0]);
                producer->SetAsDeleted();
            }
        }
    }
    function.EraseOperations();
    return SUCCESS;
}

bool RemoveRedundantOp::IsIdleView(const Operation& op)
{
    if (op.GetOpcode() != Opcode::OP_VIEW) {
        return false;
    }
    LogicalTensorPtr from = op.GetIOperands()[0];
    LogicalTensorPtr to = op.GetOOperands()[0];
    return from->Length() == to->Length() && from->GetMemoryTypeOriginal() == to->GetMemoryTypeOriginal();
}
} // namespace npu::tile_fwk
