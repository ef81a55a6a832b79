#pragma once
#include "interface/configs/config_manager.h"
#include "interface/function/function.h"
#include "passes/pass_log/pass_log.h"
#include "tilefwk/platform.h"

namespace npu::tile_fwk {
enum Status { SUCCESS, WARNING, FAILED };

class Pass {
public:
    explicit Pass(const std::string& name) : name_(name) {}
    virtual ~Pass() = default;

    Status Run(Function& function, const PassConfigs& configs);
    const std::vector<NPUArch>& GetSupportedArches() const { return supportedArches_; }

protected:
    void SetSupportedArches(const std::vector<NPUArch>& arches) { supportedArches_ = arches; }
    virtual Status PreCheck(Function&) { return SUCCESS; }
    virtual Status RunOnFunction(Function& function) = 0;
    virtual Status PostCheck(Function&) { return SUCCESS; }

private:
    std::string name_;
    std::vector<NPUArch> supportedArches_; // empty means every architecture
};
} // namespace npu::tile_fwk
