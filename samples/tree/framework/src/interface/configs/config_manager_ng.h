#pragma once
#include <cstdint>
#include <string>

namespace npu::tile_fwk {
constexpr const char* SG_PG_LOWER_BOUND = "pg_lower_bound";
constexpr const char* VEC_NBUFFER_SETTING = "vec_nbuffer_setting";
constexpr const char* OOO_SCHED_MODE = "ooo_sched_mode";
constexpr const char* COMPILE_STAGE = "compile_stage";

constexpr int64_t CS_ALL_COMPLETE = 0;
constexpr int64_t CS_TENSOR_GRAPH = 1;
constexpr int64_t CS_TILE_GRAPH = 2;
constexpr int64_t CS_EXECUTE_GRAPH = 3;

// The options in force where a function was recorded.
class ConfigScope {
public:
    template <typename T>
    T GetPassConfig(const std::string& key) const;
};
} // namespace npu::tile_fwk
