#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
class DynAttrToStatic : public Pass {
public:
    DynAttrToStatic() : Pass("DynAttrToStatic") {}

private:
    Status RunOnFunction(Function& function) override;
    void FoldShape(Operation& op);
};
} // namespace npu::tile_fwk
