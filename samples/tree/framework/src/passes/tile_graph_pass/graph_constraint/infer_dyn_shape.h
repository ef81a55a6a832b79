#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// 推导每个张量的动态有效形状。
class InferDynShape : public Pass {
public:
    InferDynShape() : Pass("InferDynShape") {}

private:
    Status RunOnFunction(Function& function) override;
};
} // namespace npu::tile_fwk
