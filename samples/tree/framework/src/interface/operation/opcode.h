#pragma once

namespace npu::tile_fwk {
enum class Opcode {
    OP_ADD,
    OP_EXP,
    OP_A_MUL_B,
    OP_CAST,
    OP_VIEW,
    OP_ASSEMBLE,
    OP_CONVERT,
    OP_COPY_IN,
    OP_COPY_OUT,
    OP_UB_ALLOC,
    OP_L1_ALLOC,
    OP_SYNC_SRC,
    OP_SYNC_DST,
    OP_CV_SYNC,
    OP_CALL,
};
} // namespace npu::tile_fwk
