#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Adds an alloc operation for every local buffer, for the scheduler to place.
class AddAlloc : public Pass {
public:
    AddAlloc() : Pass("AddAlloc") {}

private:
    Status RunOnFunction(Function& function) override;
    void AllocateResults(Function& leaf, const Operation& op);
};
} // namespace npu::tile_fwk
