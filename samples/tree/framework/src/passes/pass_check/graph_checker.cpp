#include "passes/pass_check/graph_checker.h"

namespace npu::tile_fwk {
Status GraphChecker::CheckMemoryTypes(Function& function)
{
    for (auto& op : function.Operations()) {
        for (auto& tensor : op->GetOOperands()) {
            if (tensor->GetMemoryTypeOriginal() == MemoryType::MEM_UNKNOWN) {
                APASS_LOG_ERROR_F(Elements::Tensor, "A result has no memory type.");
                return FAILED;
            }
        }
    }
    return SUCCESS;
}

Status GraphChecker::CheckSubgraphIds(Function& function)
{
    for (auto& op : function.Operations()) {
        if (op->GetSubgraphID() == NOT_IN_SUBGRAPH) {
            APASS_LOG_ERROR_F(Elements::Operation, "An operation lies outside every subgraph.");
            return FAILED;
        }
    }
    return SUCCESS;
}
} // namespace npu::tile_fwk
