#include "passes/tensor_graph_pass/loop_unroll.h"

namespace npu::tile_fwk {
Status LoopUnroll::RunOnFunction(Function& function)
{
    for (auto& op : function.Operations()) {
        int64_t times = 1;
        op->GetAttr(OpAttributeKey::unrollTimes, times);
        for (int64_t i = 1; i < times; i++) {
            function.Adopt(std::make_shared<Operation>(*op));
        }
    }
    return SUCCESS;
}
} // namespace npu::tile_fwk
