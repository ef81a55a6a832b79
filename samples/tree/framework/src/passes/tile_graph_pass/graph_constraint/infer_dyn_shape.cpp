#include "passes/tile_graph_pass/graph_constraint/infer_dyn_shape.h"

namespace npu::tile_fwk {
Status InferDynShape::RunOnFunction(Function& function)
{
    for (auto& op : function.Operations()) {
        for (auto& result : op->GetOOperands()) {
            std::string available = op->GetIOperands()[0]->GetDynValidShape();
            std::string full = std::to_string(result->Length());
            result->UpdateDynValidShape(available.empty() ? full : "min(" + available + ", " + full + ")");
        }
    }
    return SUCCESS;
}
} // namespace npu::tile_fwk
