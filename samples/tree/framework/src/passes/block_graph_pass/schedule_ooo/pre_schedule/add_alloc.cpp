#include "passes/block_graph_pass/schedule_ooo/pre_schedule/add_alloc.h"

namespace npu::tile_fwk {
Status AddAlloc::RunOnFunction(Function& function)
{
    for (auto& leaf : function.programs_) {
        for (auto& op : leaf->Operations()) {
            AllocateResults(*leaf, *op);
        }
    }
    return SUCCESS;
}

void AddAlloc::AllocateResults(Function& leaf, const Operation& op)
{
    for (auto& tensor : op.GetOOperands()) {
        if (tensor->GetMemoryTypeOriginal() == MemoryType::MEM_UB) {
            leaf.AddOperation(Opcode::OP_UB_ALLOC, {}, {tensor});
        } else if (tensor->GetMemoryTypeOriginal() == MemoryType::MEM_L1) {
            leaf.AddOperation(Opcode::OP_L1_ALLOC, {}, {tensor});
        }
    }
}
} // namespace npu::tile_fwk
