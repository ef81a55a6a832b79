#include "gtest/gtest.h"
#include "passes/pass_mgr/pass_manager.h"

namespace npu::tile_fwk {
TEST(GenerateMoveOpTest, TurnsAViewIntoACopy)
{
    auto input = std::make_shared<LogicalTensor>(DataType::DT_FP32, 64);
    auto tile = std::make_shared<LogicalTensor>(DataType::DT_FP32, 16);
    Function function;
    Operation& view = function.AddOperation(Opcode::OP_VIEW, {input}, {tile});
    PassManager manager;
    manager.RegisterStrategy("Moves", {
        {"AssignMemoryType", PassName::ASSIGN_MEMORY_TYPE},
        {"RemoveRedundantOp", PassName::REMOVE_REDUNDANT_OP},
        {"GenerateMoveOp", PassName::GENERATE_MOVE_OP},
    });
    EXPECT_EQ(manager.RunPass(function, "Moves"), SUCCESS);
    EXPECT_EQ(view.GetOpcode(), Opcode::OP_COPY_IN);
}
} // namespace npu::tile_fwk
