#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Numbers the parameters through which a leaf function receives its dynamic shapes.
class InferParamIndex : public Pass {
public:
    InferParamIndex() : Pass("InferParamIndex") {}

private:
    Status RunOnFunction(Function& function) override;
};
} // namespace npu::tile_fwk
