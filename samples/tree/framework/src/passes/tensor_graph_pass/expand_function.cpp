#include "passes/tensor_graph_pass/expand_function.h"

namespace npu::tile_fwk {
Status ExpandFunction::RunOnFunction(Function& function)
{
    for (auto& op : function.Operations()) {
        LogicalTensorPtr whole = op->GetOOperands()[0];
        int64_t tile = whole->Length();
        op->GetAttr(OpAttributeKey::tileSize, tile);
        if (tile <= 0) {
            APASS_LOG_ERROR_F(Elements::Operation, "The tile size must be positive.");
            return FAILED;
        }
        for (int64_t offset = 0; offset < whole->Length(); offset += tile) {
            EmitTile(function, *op, tile);
        }
        op->SetAsDeleted();
    }
    function.EraseOperations();
    return SUCCESS;
}

void ExpandFunction::EmitTile(Function& function, Operation& op, int64_t tile)
{
    LogicalTensors views;
    for (auto& input : op.GetIOperands()) {
        views.push_back(std::make_shared<LogicalTensor>(input->Datatype(), tile));
        function.AddOperation(Opcode::OP_VIEW, {input}, {views.back()});
    }
    auto part = std::make_shared<LogicalTensor>(op.GetOOperands()[0]->Datatype(), tile);
    function.AddOperation(op.GetOpcode(), views, {part});
    function.AddOperation(Opcode::OP_ASSEMBLE, {part}, op.GetOOperands());
}
} // namespace npu::tile_fwk
