#pragma once
#include "interface/configs/config_manager.h"
#include "interface/function/function.h"

namespace npu::tile_fwk {
class Program {
public:
    void SetParamConfig(Function* function, const std::shared_ptr<ConfigScope>& configScope) const;
    bool Compile(Function& function);
};
} // namespace npu::tile_fwk
