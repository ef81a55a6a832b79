#include "interface/program/program.h"
#include "passes/pass_mgr/pass_manager.h"

namespace npu::tile_fwk {
static void FillParamConfigs(ParamConfigs& paramConfigs, const std::shared_ptr<ConfigScope>& configScope)
{
    paramConfigs.sgPgLowerBound = configScope->GetPassConfig<int>(SG_PG_LOWER_BOUND);
    paramConfigs.vecNBufferSetting = configScope->GetPassConfig<std::map<int64_t, int64_t>>(VEC_NBUFFER_SETTING);
    paramConfigs.oooSchedMode = configScope->GetPassConfig<std::string>(OOO_SCHED_MODE);
}

void Program::SetParamConfig(Function* function, const std::shared_ptr<ConfigScope>& configScope) const
{
    FillParamConfigs(function->paramConfigs_, configScope);
}

bool Program::Compile(Function& function)
{
    PassManager manager;
    if (manager.RunPass(function, "FunctionUnroll") != SUCCESS ||
        manager.RunPass(function, config::GetPassStrategy()) != SUCCESS) {
        return false;
    }
    int64_t stage = config::GetHostOption<int64_t>(COMPILE_STAGE);
    bool stopsEarly = stage != CS_ALL_COMPLETE && stage <= CS_EXECUTE_GRAPH;
    return stopsEarly || manager.RunPass(function, "ExecuteGraph") == SUCCESS;
}
} // namespace npu::tile_fwk
