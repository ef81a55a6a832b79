#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Checks the parameters and marks vector fusion, just before code generation.
class CodegenPreproc : public Pass {
public:
    CodegenPreproc() : Pass("CodegenPreproc") {}

private:
    Status RunOnFunction(Function& function) override;
};
} // namespace npu::tile_fwk
