#pragma once
#include "passes/pass_interface/pass.h"
#include "passes/pass_interface/pass_type.h"

namespace npu::tile_fwk {
class PassManager {
public:
    struct PassEntry {
        PassEntry(const std::string& id, PassName name) : identifier(id), passName(name) {}
        std::string identifier;
        PassName passName;
    };

    PassManager();
    void RegisterStrategy(const std::string& strategy, const std::vector<PassEntry>& entries);
    Status RunPass(Function& function, const std::string& strategy) const;

private:
    void RegDefaultStrategy();

    std::map<std::string, std::vector<PassEntry>> strategies_;
};
} // namespace npu::tile_fwk
