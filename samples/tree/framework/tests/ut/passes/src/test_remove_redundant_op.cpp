#include "gtest/gtest.h"
#include "passes/tile_graph_pass/graph_optimization/remove_redundant_op.h"

namespace npu::tile_fwk {
class RemoveRedundantOpTest : public testing::Test {
protected:
    // A view of a tensor of 64 elements, and an operation that reads the view.
    size_t OperationsLeft(int64_t viewed)
    {
        auto input = std::make_shared<LogicalTensor>(DataType::DT_FP32, 64);
        auto view = std::make_shared<LogicalTensor>(DataType::DT_FP32, viewed);
        auto output = std::make_shared<LogicalTensor>(DataType::DT_FP32, viewed);
        Function function;
        function.AddOperation(Opcode::OP_VIEW, {input}, {view});
        function.AddOperation(Opcode::OP_ASSEMBLE, {view}, {output});
        RemoveRedundantOp pass;
        EXPECT_EQ(pass.Run(function, PassConfigs()), SUCCESS);
        return function.Operations().size();
    }
};

TEST_F(RemoveRedundantOpTest, RemovesAViewOfTheWholeTensor) { EXPECT_EQ(OperationsLeft(64), 1u); }

TEST_F(RemoveRedundantOpTest, KeepsAViewOfAPart) { EXPECT_EQ(OperationsLeft(16), 2u); }
} // namespace npu::tile_fwk
