#include "interface/operation/operation.h"

namespace npu::tile_fwk {
const std::string OpAttributeKey::tileSize = "TILE_SIZE";
const std::string OpAttributeKey::unrollTimes = "UNROLL_TIMES";
const std::string OpAttributeKey::isCube = "IS_CUBE";
const std::string OpAttributeKey::gmTensorParamIdx = "GM_TENSOR_PARAM_IDX";
const std::string OpAttributeKey::eventId = "EVENT_ID";
const std::string OpAttributeKey::staticShape = "STATIC_SHAPE";
const std::string OpAttributeKey::vectorFused = "VECTOR_FUSED";

bool Operation::GetAttr(const std::string& key, int64_t& value) const
{
    auto found = attributes_.find(key);
    if (found == attributes_.end()) {
        return false;
    }
    value = found->second;
    return true;
}
} // namespace npu::tile_fwk
