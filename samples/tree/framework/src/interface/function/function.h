#pragma once
#include <algorithm>
#include <map>
#include <memory>
#include <vector>
#include "interface/operation/operation.h"

namespace npu::tile_fwk {
struct ParamConfigs {
    int sgPgLowerBound = 0;
    std::map<int64_t, int64_t> vecNBufferSetting;
    std::string oooSchedMode;
};

class Function {
public:
    Operation& AddOperation(Opcode opcode, const LogicalTensors& inputs, const LogicalTensors& outputs)
    {
        operations_.push_back(std::make_shared<Operation>(opcode, inputs, outputs));
        return *operations_.back();
    }
    void EraseOperations()
    {
        auto deleted = [](const std::shared_ptr<Operation>& op) { return op->IsDeleted(); };
        operations_.erase(std::remove_if(operations_.begin(), operations_.end(), deleted), operations_.end());
    }
    // A snapshot, so that a pass may add operations while it walks.
    std::vector<std::shared_ptr<Operation>> Operations() const { return operations_; }
    void ScheduleBy(const std::vector<std::shared_ptr<Operation>>& order) { operations_ = order; }
    void Adopt(const std::shared_ptr<Operation>& op) { operations_.push_back(op); }

    const std::string& GetMagicName() const { return magicName_; }
    int GetTotalSubGraphCount() const { return totalSubGraphCount_; }
    void SetTotalSubGraphCount(int count) { totalSubGraphCount_ = count; }
    int64_t GetWorkspaceSize() const { return workspaceSize_; }
    void SetWorkspaceSize(int64_t size) { workspaceSize_ = size; }

    ParamConfigs paramConfigs_;
    std::vector<std::shared_ptr<Function>> programs_; // one leaf function for each subgraph

private:
    std::string magicName_;
    std::vector<std::shared_ptr<Operation>> operations_;
    int totalSubGraphCount_ = 0;
    int64_t workspaceSize_ = 0;
};
} // namespace npu::tile_fwk
