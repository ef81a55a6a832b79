#include "passes/block_graph_pass/codegen_preproc.h"

namespace npu::tile_fwk {
Status CodegenPreproc::RunOnFunction(Function& function)
{
    bool fuse = config::GetPassGlobalConfig(KEY_ENABLE_VF, false);
    APASS_LOG_INFO_F(Elements::Function, "Generating code for a workspace of %ld.", function.GetWorkspaceSize());
    for (auto& leaf : function.programs_) {
        for (auto& op : leaf->Operations()) {
            if (op->GetOpcode() == Opcode::OP_COPY_IN && !op->HasAttr(OpAttributeKey::gmTensorParamIdx)) {
                APASS_LOG_ERROR_F(Elements::Operation, "A copy has no parameter index.");
                return FAILED;
            }
            op->SetAttribute(OpAttributeKey::vectorFused, fuse && op->GetPipe() == PipeType::PIPE_V);
        }
    }
    return SUCCESS;
}
} // namespace npu::tile_fwk
