#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Inserts a set and wait pair wherever one pipe touches a buffer that another has written.
class InsertSync : public Pass {
public:
    InsertSync() : Pass("InsertSync") {}

private:
    Status RunOnFunction(Function& function) override;
    void AddEvent(Function& leaf, const LogicalTensorPtr& buffer, int64_t event);
};
} // namespace npu::tile_fwk
