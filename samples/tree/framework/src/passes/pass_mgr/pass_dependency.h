#pragma once
#include "passes/pass_interface/pass.h"
#include "passes/pass_interface/pass_type.h"

namespace npu::tile_fwk {
class PassDependency {
public:
    PassDependency();
    Status CheckStrategyDependency(const std::string& strategy, const std::vector<PassName>& passes);

private:
    void RegisterPreDependencies();
    void RegisterSequenceDependencies();

    std::map<PassName, std::vector<PassName>> preDependencies_;
    std::map<PassName, std::vector<PassName>> sequenceDependencies_;
};
} // namespace npu::tile_fwk
