#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Removes views that neither slice a tensor nor move it to another memory.
class RemoveRedundantOp : public Pass {
public:
    RemoveRedundantOp() : Pass("RemoveRedundantOp") {}

private:
    Status RunOnFunction(Function& function) override;
    bool IsIdleView(const Operation& op);
};
} // namespace npu::tile_fwk
