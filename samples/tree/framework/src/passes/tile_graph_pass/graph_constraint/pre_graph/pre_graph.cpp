#include "passes/tile_graph_pass/graph_constraint/pre_graph/pre_graph.h"

namespace npu::tile_fwk {
Status PreGraphProcess::RunOnFunction(Function& function)
{
    for (auto& op : function.Operations()) {
        MarkBoundary(*op);
        op->SetAttribute(OpAttributeKey::isCube, op->GetOpcode() == Opcode::OP_A_MUL_B);
    }
    return SUCCESS;
}

void PreGraphProcess::MarkBoundary(Operation& op)
{
    if (op.GetOpcode() == Opcode::OP_COPY_IN) {
        op.GetIOperands()[0]->isSubGraphBoundary = true;
    } else if (op.GetOpcode() == Opcode::OP_COPY_OUT) {
        op.GetOOperands()[0]->isSubGraphBoundary = true;
    }
}
} // namespace npu::tile_fwk
