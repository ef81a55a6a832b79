#include "passes/block_graph_pass/memory_reuse/global_memory_reuse.h"

namespace npu::tile_fwk {
Status GlobalMemoryReuse::RunOnFunction(Function& function)
{
    int64_t peak = 0;
    for (auto& call : function.Operations()) {
        if (call->GetOpcode() == Opcode::OP_CALL) {
            peak = std::max(peak, PlaceArguments(*call));
        }
    }
    function.SetWorkspaceSize(peak);
    APASS_LOG_INFO_F(Elements::Function, "The workspace needs %ld elements.", peak);
    return SUCCESS;
}

int64_t GlobalMemoryReuse::PlaceArguments(Operation& call)
{
    int64_t top = 0;
    for (auto& tensor : call.GetIOperands()) {
        if (tensor->GetMemoryTypeOriginal() == MemoryType::MEM_DEVICE_DDR) {
            tensor->memoryrange.start = top;
            top += tensor->Length();
            tensor->memoryrange.end = top;
        }
    }
    return top;
}
} // namespace npu::tile_fwk
