#include "passes/pass_utils/graph_utils.h"

namespace npu::tile_fwk {
Operation* GraphUtils::FindProducer(Function& function, const LogicalTensorPtr& tensor)
{
    for (auto& op : function.Operations()) {
        const LogicalTensors& outputs = op->GetOOperands();
        if (std::find(outputs.begin(), outputs.end(), tensor) != outputs.end()) {
            return op.get();
        }
    }
    return nullptr;
}

Operation& GraphUtils::InsertBefore(Function& function, Operation& consumer, size_t input, Opcode opcode)
{
    LogicalTensorPtr source = consumer.GetIOperands()[input];
    auto moved = std::make_shared<LogicalTensor>(source->Datatype(), source->Length());
    Operation& added = function.AddOperation(opcode, {source}, {moved});
    added.UpdateSubgraphID(consumer.GetSubgraphID());
    consumer.ReplaceIOperand(input, moved);
    return added;
}
} // namespace npu::tile_fwk
