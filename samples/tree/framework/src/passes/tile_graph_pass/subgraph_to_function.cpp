#include "passes/tile_graph_pass/subgraph_to_function.h"
#include "passes/pass_check/graph_checker.h"

namespace npu::tile_fwk {
Status SubgraphToFunction::RunOnFunction(Function& function)
{
    for (int id = 0; id < function.GetTotalSubGraphCount(); id++) {
        function.programs_.push_back(BuildLeaf(function, id));
    }
    if (function.programs_.empty()) {
        APASS_LOG_ERROR_F(Elements::Function, "The graph has no subgraph to make a function of.");
        return FAILED;
    }
    ReplaceByCalls(function);
    return SUCCESS;
}

std::shared_ptr<Function> SubgraphToFunction::BuildLeaf(Function& function, int id)
{
    auto leaf = std::make_shared<Function>();
    for (auto& op : function.Operations()) {
        if (op->GetSubgraphID() == id) {
            leaf->Adopt(op);
        }
    }
    return leaf;
}

void SubgraphToFunction::ReplaceByCalls(Function& function)
{
    function.ScheduleBy({});
    for (auto& leaf : function.programs_) {
        LogicalTensors arguments;
        for (auto& op : leaf->Operations()) {
            for (auto& tensor : op->GetIOperands()) {
                if (tensor->isSubGraphBoundary) {
                    arguments.push_back(tensor);
                }
            }
        }
        function.AddOperation(Opcode::OP_CALL, arguments, {});
    }
}

Status SubgraphToFunction::PreCheck(Function& function) { return GraphChecker::CheckSubgraphIds(function); }
} // namespace npu::tile_fwk
