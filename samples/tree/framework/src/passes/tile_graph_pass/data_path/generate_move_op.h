#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Turns views, assembles and conversions into the copies that move the data.
class GenerateMoveOp : public Pass {
public:
    GenerateMoveOp() : Pass("GenerateMoveOp") {}

private:
    Status RunOnFunction(Function& function) override;
    bool WritesToDdr(const Operation& op);
    Status PreCheck(Function& function) override;
};
} // namespace npu::tile_fwk
