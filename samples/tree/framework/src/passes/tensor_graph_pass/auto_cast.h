#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Inserts a cast wherever a vector operation is given a data type that it cannot compute in.
class AutoCast : public Pass {
public:
    AutoCast() : Pass("AutoCast") {}

private:
    Status RunOnFunction(Function& function) override;
    void WidenInputs(Function& function, Operation& op);
};
} // namespace npu::tile_fwk
