#include "passes/block_graph_pass/mix_subgraph_split.h"

namespace npu::tile_fwk {
Status MixSubgraphSplit::RunOnFunction(Function& function)
{
    for (size_t i = 0, count = function.programs_.size(); i < count; i++) {
        std::shared_ptr<Function> leaf = function.programs_[i];
        auto order = leaf->Operations();
        auto cube = std::stable_partition(order.begin(), order.end(), [](const std::shared_ptr<Operation>& op) {
            return op->GetPipe() != PipeType::PIPE_M && op->GetOpcode() != Opcode::OP_SYNC_SRC;
        });
        if (cube != order.begin() && cube != order.end()) {
            auto cubeLeaf = std::make_shared<Function>();
            cubeLeaf->ScheduleBy({cube, order.end()});
            cubeLeaf->AddOperation(Opcode::OP_CV_SYNC, {}, {});
            leaf->ScheduleBy({order.begin(), cube});
            function.programs_.push_back(cubeLeaf);
        }
    }
    return SUCCESS;
}
} // namespace npu::tile_fwk
