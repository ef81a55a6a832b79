#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Sends every tensor that crosses a subgraph boundary through DDR.
class IntraSubgraphAdapter : public Pass {
public:
    IntraSubgraphAdapter() : Pass("IntraSubgraphAdapter") {}

private:
    Status RunOnFunction(Function& function) override;
    void RouteThroughDdr(Function& function, Operation& consumer, size_t input);
    Status PreCheck(Function& function) override;
};
} // namespace npu::tile_fwk
