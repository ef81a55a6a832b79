#include "passes/block_graph_pass/infer_param_index.h"

namespace npu::tile_fwk {
Status InferParamIndex::RunOnFunction(Function& function)
{
    for (auto& leaf : function.programs_) {
        int64_t next = 0;
        for (auto& op : leaf->Operations()) {
            if (op->GetOpcode() == Opcode::OP_COPY_IN && !op->GetOOperands()[0]->GetDynValidShape().empty()) {
                op->SetAttribute(OpAttributeKey::gmTensorParamIdx, next++);
            }
        }
    }
    return SUCCESS;
}
} // namespace npu::tile_fwk
