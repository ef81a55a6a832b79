#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// 合并相邻的子图，使搬运与计算可以多缓冲重叠。
class NBufferMerge : public Pass {
public:
    NBufferMerge() : Pass("NBufferMerge") {}

private:
    Status RunOnFunction(Function& function) override;
    int MergeWidth(Function& function);
};
} // namespace npu::tile_fwk
