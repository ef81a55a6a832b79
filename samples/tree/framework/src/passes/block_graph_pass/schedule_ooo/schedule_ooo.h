#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// 乱序调度：为算子分配流水，并为片上缓冲区分配地址。
class OoOSchedule : public Pass {
public:
    OoOSchedule() : Pass("OoOSchedule") {}

private:
    Status RunOnFunction(Function& function) override;
    Status PlaceBuffers(Function& leaf);
    void AssignPipes(Function& leaf, bool serial);
};
} // namespace npu::tile_fwk
