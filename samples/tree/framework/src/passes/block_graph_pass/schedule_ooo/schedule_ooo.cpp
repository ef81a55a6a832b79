#include "passes/block_graph_pass/schedule_ooo/schedule_ooo.h"

namespace npu::tile_fwk {
Status OoOSchedule::RunOnFunction(Function& function)
{
    for (auto& leaf : function.programs_) {
        if (PlaceBuffers(*leaf) != SUCCESS) {
            APASS_LOG_ERROR_F(Elements::Tensor, "A local buffer has no alloc operation.");
            return FAILED;
        }
        AssignPipes(*leaf, function.paramConfigs_.oooSchedMode == "serial");
    }
    return SUCCESS;
}

Status OoOSchedule::PlaceBuffers(Function& leaf)
{
    int64_t top = 0;
    for (auto& op : leaf.Operations()) {
        if (op->GetOpcode() == Opcode::OP_UB_ALLOC || op->GetOpcode() == Opcode::OP_L1_ALLOC) {
            LogicalTensorPtr buffer = op->GetOOperands()[0];
            buffer->memoryrange.start = top;
            top += buffer->Length();
            buffer->memoryrange.end = top;
            op->SetAsDeleted();
        }
    }
    leaf.EraseOperations();
    return top > 0 ? SUCCESS : FAILED;
}

void OoOSchedule::AssignPipes(Function& leaf, bool serial)
{
    for (auto& op : leaf.Operations()) {
        int64_t isCube = 0;
        op->GetAttr(OpAttributeKey::isCube, isCube);
        bool moves = op->GetOpcode() == Opcode::OP_COPY_IN || op->GetOpcode() == Opcode::OP_COPY_OUT;
        PipeType compute = isCube ? PipeType::PIPE_M : PipeType::PIPE_V;
        op->SetPipe(moves && !serial ? PipeType::PIPE_MTE : compute);
    }
}
} // namespace npu::tile_fwk
