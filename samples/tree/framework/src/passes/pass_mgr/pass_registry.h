#pragma once
#include <functional>
#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
using PassFactory = std::function<std::unique_ptr<Pass>()>;

inline std::map<std::string, PassFactory>& PassRegistry()
{
    static std::map<std::string, PassFactory> factories;
    return factories;
}

#define REG_PASS(Class) PassRegistry()[#Class] = [] { return std::make_unique<Class>(); }
} // namespace npu::tile_fwk
