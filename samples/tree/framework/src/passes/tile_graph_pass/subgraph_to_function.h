#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Makes a leaf function of each subgraph, and leaves only calls in the root.
class SubgraphToFunction : public Pass {
public:
    SubgraphToFunction() : Pass("SubgraphToFunction") {}

private:
    Status RunOnFunction(Function& function) override;
    std::shared_ptr<Function> BuildLeaf(Function& function, int id);
    void ReplaceByCalls(Function& function);
    Status PreCheck(Function& function) override;
};
} // namespace npu::tile_fwk
