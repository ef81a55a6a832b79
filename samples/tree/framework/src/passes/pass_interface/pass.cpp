#include "passes/pass_interface/pass.h"

namespace npu::tile_fwk {
Status Pass::Run(Function& function, const PassConfigs& configs)
{
    if (configs.disablePass) {
        APASS_LOG_WARN_F(Elements::Function, "Pass [%s] is skipped.", name_.c_str());
        return SUCCESS;
    }
    if ((configs.preCheck && PreCheck(function) != SUCCESS) || RunOnFunction(function) != SUCCESS) {
        return FAILED;
    }
    return configs.postCheck ? PostCheck(function) : SUCCESS;
}
} // namespace npu::tile_fwk
