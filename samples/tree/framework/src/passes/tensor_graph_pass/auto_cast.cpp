#include "passes/tensor_graph_pass/auto_cast.h"

namespace npu::tile_fwk {
Status AutoCast::RunOnFunction(Function& function)
{
    for (auto& op : function.Operations()) {
        if (op->GetOpcode() == Opcode::OP_ADD || op->GetOpcode() == Opcode::OP_EXP) {
            WidenInputs(function, *op);
        }
    }
    return SUCCESS;
}

void AutoCast::WidenInputs(Function& function, Operation& op)
{
    for (size_t i = 0; i < op.GetIOperands().size(); i++) {
        LogicalTensorPtr narrow = op.GetIOperands()[i];
        if (narrow->Datatype() == DataType::DT_BF16) {
            auto wide = std::make_shared<LogicalTensor>(DataType::DT_FP32, narrow->Length());
            function.AddOperation(Opcode::OP_CAST, {narrow}, {wide});
            op.ReplaceIOperand(i, wide);
        }
    }
}
} // namespace npu::tile_fwk
