#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
class GraphChecker {
public:
    static Status CheckMemoryTypes(Function& function);
    static Status CheckSubgraphIds(Function& function);
};
} // namespace npu::tile_fwk
