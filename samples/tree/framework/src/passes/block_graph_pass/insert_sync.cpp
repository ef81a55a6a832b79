#include "passes/block_graph_pass/insert_sync.h"
#include "passes/pass_utils/graph_utils.h"

namespace npu::tile_fwk {
Status InsertSync::RunOnFunction(Function& function)
{
    for (auto& leaf : function.programs_) {
        int64_t events = 0;
        for (auto& op : leaf->Operations()) {
            for (auto& tensor : op->GetIOperands()) {
                Operation* producer = GraphUtils::FindProducer(*leaf, tensor);
                if (producer != nullptr && producer->GetPipe() != op->GetPipe() && tensor->memoryrange.start >= 0) {
                    AddEvent(*leaf, tensor, events++);
                }
            }
        }
        APASS_LOG_INFO_F(Elements::Function, "Inserted %ld synchronisation events.", events);
    }
    return SUCCESS;
}

void InsertSync::AddEvent(Function& leaf, const LogicalTensorPtr& buffer, int64_t event)
{
    leaf.AddOperation(Opcode::OP_SYNC_SRC, {buffer}, {}).SetAttribute(OpAttributeKey::eventId, event);
    leaf.AddOperation(Opcode::OP_SYNC_DST, {buffer}, {}).SetAttribute(OpAttributeKey::eventId, event);
}
} // namespace npu::tile_fwk
