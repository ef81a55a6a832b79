#include "passes/block_graph_pass/dyn_attr_to_static.h"

namespace npu::tile_fwk {
Status DynAttrToStatic::RunOnFunction(Function& function)
{
    for (auto& leaf : function.programs_) {
        for (auto& op : leaf->Operations()) {
            if (op->HasAttr(OpAttributeKey::gmTensorParamIdx)) {
                FoldShape(*op);
            }
        }
    }
    return SUCCESS;
}

void DynAttrToStatic::FoldShape(Operation& op)
{
    const std::string& shape = op.GetOOperands()[0]->GetDynValidShape();
    if (!shape.empty() && shape.find_first_not_of("0123456789") == std::string::npos) {
        op.SetAttribute(OpAttributeKey::staticShape, std::stoll(shape));
    }
}
} // namespace npu::tile_fwk
