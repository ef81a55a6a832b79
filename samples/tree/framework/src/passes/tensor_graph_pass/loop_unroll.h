#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Writes out the iterations of a loop whose trip count is known.
class LoopUnroll : public Pass {
public:
    LoopUnroll() : Pass("LoopUnroll") {}

private:
    Status RunOnFunction(Function& function) override;
};
} // namespace npu::tile_fwk
