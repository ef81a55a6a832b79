#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Partitions the tile graph into subgraphs, each of which runs on one core.
class GraphPartition : public Pass {
public:
    GraphPartition() : Pass("GraphPartition") {}

private:
    Status RunOnFunction(Function& function) override;
    int ColorOperations(Function& function, int lowerBound);
    Status PreCheck(Function& function) override;
    Status PostCheck(Function& function) override;
};
} // namespace npu::tile_fwk
