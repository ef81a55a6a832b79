#pragma once
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
// Splits a leaf function that mixes cube and vector work between the two kinds of core.
class MixSubgraphSplit : public Pass {
public:
    MixSubgraphSplit() : Pass("MixSubgraphSplit") { SetSupportedArches({NPUArch::DAV_3510}); }

private:
    Status RunOnFunction(Function& function) override;
};
} // namespace npu::tile_fwk
