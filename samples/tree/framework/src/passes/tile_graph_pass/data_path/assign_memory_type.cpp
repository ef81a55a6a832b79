#include "passes/tile_graph_pass/data_path/assign_memory_type.h"
#include "passes/pass_check/graph_checker.h"
#include "passes/pass_utils/graph_utils.h"

namespace npu::tile_fwk {
Status AssignMemoryType::RunOnFunction(Function& function)
{
    PlaceResults(function);
    for (auto& op : function.Operations()) {
        if (op->GetOpcode() == Opcode::OP_A_MUL_B) {
            ConvertCubeInputs(function, *op);
        }
    }
    return SUCCESS;
}

void AssignMemoryType::PlaceResults(Function& function)
{
    for (auto& op : function.Operations()) {
        bool leavesCore = op->GetOpcode() == Opcode::OP_ASSEMBLE;
        for (auto& tensor : op->GetOOperands()) {
            tensor->SetMemoryTypeOriginal(leavesCore ? MemoryType::MEM_DEVICE_DDR : MemoryType::MEM_UB);
        }
    }
}

void AssignMemoryType::ConvertCubeInputs(Function& function, Operation& op)
{
    for (size_t i = 0; i < op.GetIOperands().size(); i++) {
        Operation& convert = GraphUtils::InsertBefore(function, op, i, Opcode::OP_CONVERT);
        convert.GetOOperands()[0]->SetMemoryTypeOriginal(MemoryType::MEM_L1);
    }
}

Status AssignMemoryType::PostCheck(Function& function) { return GraphChecker::CheckMemoryTypes(function); }
} // namespace npu::tile_fwk
