#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// 按 tile 大小展开张量级算子，得到 tile 图。
class ExpandFunction : public Pass {
public:
    ExpandFunction() : Pass("ExpandFunction") {}

private:
    Status RunOnFunction(Function& function) override;
    void EmitTile(Function& function, Operation& op, int64_t tile);
};
} // namespace npu::tile_fwk
