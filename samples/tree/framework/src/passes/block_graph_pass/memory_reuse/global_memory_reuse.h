#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Lets tensors that pass between leaf functions reuse the same workspace memory.
class GlobalMemoryReuse : public Pass {
public:
    GlobalMemoryReuse() : Pass("GlobalMemoryReuse") {}

private:
    Status RunOnFunction(Function& function) override;
    int64_t PlaceArguments(Operation& call);
};
} // namespace npu::tile_fwk
