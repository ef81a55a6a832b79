#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
class PreGraphProcess : public Pass {
public:
    PreGraphProcess() : Pass("PreGraphProcess") {}

private:
    Status RunOnFunction(Function& function) override;
    void MarkBoundary(Operation& op);
};
} // namespace npu::tile_fwk
