#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Chooses the memory that holds each tensor, and converts where producer and consumer disagree.
class AssignMemoryType : public Pass {
public:
    AssignMemoryType() : Pass("AssignMemoryType") {}

private:
    Status RunOnFunction(Function& function) override;
    void PlaceResults(Function& function);
    void ConvertCubeInputs(Function& function, Operation& op);
    Status PostCheck(Function& function) override;
};
} // namespace npu::tile_fwk
