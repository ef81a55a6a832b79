#include "passes/tile_graph_pass/data_path/generate_move_op.h"
#include "passes/pass_check/graph_checker.h"

namespace npu::tile_fwk {
Status GenerateMoveOp::RunOnFunction(Function& function)
{
    for (auto& op : function.Operations()) {
        if (op->GetOpcode() == Opcode::OP_VIEW || op->GetOpcode() == Opcode::OP_CONVERT) {
            op->SetOpCode(Opcode::OP_COPY_IN);
        } else if (op->GetOpcode() == Opcode::OP_ASSEMBLE && WritesToDdr(*op)) {
            op->SetOpCode(Opcode::OP_COPY_OUT);
        }
    }
    return SUCCESS;
}

bool GenerateMoveOp::WritesToDdr(const Operation& op)
{
    return op.GetOOperands()[0]->GetMemoryTypeOriginal() == MemoryType::MEM_DEVICE_DDR;
}

Status GenerateMoveOp::PreCheck(Function& function) { return GraphChecker::CheckMemoryTypes(function); }
} // namespace npu::tile_fwk
