#include "interface/function/function.h"

namespace npu::tile_fwk {
// The front end: each call in a kernel records one operation on whole tensors.
static LogicalTensorPtr Record(Function& function, Opcode opcode, const LogicalTensors& inputs, int64_t tile)
{
    auto result = std::make_shared<LogicalTensor>(inputs[0]->Datatype(), inputs[0]->Length());
    Operation& op = function.AddOperation(opcode, inputs, {result});
    op.SetAttribute(OpAttributeKey::tileSize, tile);
    return result;
}

LogicalTensorPtr Add(Function& function, LogicalTensorPtr left, LogicalTensorPtr right, int64_t tile)
{
    return Record(function, Opcode::OP_ADD, {left, right}, tile);
}

LogicalTensorPtr Exp(Function& function, LogicalTensorPtr input, int64_t tile)
{
    return Record(function, Opcode::OP_EXP, {input}, tile);
}

LogicalTensorPtr Matmul(Function& function, LogicalTensorPtr left, LogicalTensorPtr right, int64_t tile)
{
    return Record(function, Opcode::OP_A_MUL_B, {left, right}, tile);
}

void Repeat(Operation& op, int64_t times) { op.SetAttribute(OpAttributeKey::unrollTimes, times); }
} // namespace npu::tile_fwk
