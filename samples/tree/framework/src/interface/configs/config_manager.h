#pragma once
#include <string>
#include "interface/configs/config_manager_ng.h"

namespace npu::tile_fwk {
const std::string KEY_ENABLE_VF = "enable_vf";

struct PassConfigs {
    bool disablePass = false;
    bool preCheck = false;
    bool postCheck = false;
};

namespace config {
PassConfigs GetPassConfigs(const std::string& strategy, const std::string& identifier);
std::string GetPassStrategy();

template <typename T>
T GetHostOption(const std::string& key);

template <typename T>
T GetPassGlobalConfig(const std::string& key, const T& fallback);
} // namespace config
} // namespace npu::tile_fwk
