#include "gtest/gtest.h"
#include "passes/pass_utils/graph_utils.h"

namespace npu::tile_fwk {
TEST(GraphUtilsTest, FindsTheProducerOfAnOutputOnly)
{
    auto input = std::make_shared<LogicalTensor>(DataType::DT_FP32, 64);
    auto output = std::make_shared<LogicalTensor>(DataType::DT_FP32, 64);
    Function function;
    Operation& view = function.AddOperation(Opcode::OP_VIEW, {input}, {output});
    EXPECT_EQ(GraphUtils::FindProducer(function, output), &view);
    EXPECT_EQ(GraphUtils::FindProducer(function, input), nullptr);
}
} // namespace npu::tile_fwk
