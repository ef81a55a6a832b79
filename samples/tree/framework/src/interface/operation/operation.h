#pragma once
#include <map>
#include <string>
#include "interface/operation/opcode.h"
#include "interface/tensor/logical_tensor.h"

namespace npu::tile_fwk {
class OpAttributeKey {
public:
    static const std::string tileSize;
    static const std::string unrollTimes;
    static const std::string isCube;
    static const std::string gmTensorParamIdx;
    static const std::string eventId;
    static const std::string staticShape;
    static const std::string vectorFused;
};

constexpr int NOT_IN_SUBGRAPH = -1;
enum class PipeType { PIPE_NONE, PIPE_MTE, PIPE_V, PIPE_M };

class Operation {
public:
    Operation(Opcode opcode, const LogicalTensors& inputs, const LogicalTensors& outputs)
        : opcode_(opcode), iOperand_(inputs), oOperand_(outputs) {}

    Opcode GetOpcode() const { return opcode_; }
    void SetOpCode(Opcode opcode) { opcode_ = opcode; }
    const LogicalTensors& GetIOperands() const { return iOperand_; }
    const LogicalTensors& GetOOperands() const { return oOperand_; }
    void ReplaceIOperand(size_t index, const LogicalTensorPtr& tensor) { iOperand_[index] = tensor; }
    int GetSubgraphID() const { return subgraphID_; }
    void UpdateSubgraphID(int id) { subgraphID_ = id; }
    PipeType GetPipe() const { return pipe_; }
    void SetPipe(PipeType pipe) { pipe_ = pipe; }
    bool IsDeleted() const { return isDeleted_; }
    void SetAsDeleted() { isDeleted_ = true; }

    void SetAttribute(const std::string& key, int64_t value) { attributes_[key] = value; }
    bool HasAttr(const std::string& key) const { return attributes_.count(key) != 0; }
    bool GetAttr(const std::string& key, int64_t& value) const;

private:
    Opcode opcode_;
    LogicalTensors iOperand_;
    LogicalTensors oOperand_;
    int subgraphID_ = NOT_IN_SUBGRAPH;
    PipeType pipe_ = PipeType::PIPE_NONE;
    bool isDeleted_ = false;
    std::map<std::string, int64_t> attributes_;
};
} // namespace npu::tile_fwk
