#pragma once

namespace npu::tile_fwk {
enum class Elements { Manager, Function, Operation, Tensor };

void PassLog(const char* level, Elements element, const char* format, ...);

#define APASS_LOG_INFO_F(element, ...) PassLog("INFO", element, __VA_ARGS__)
#define APASS_LOG_WARN_F(element, ...) PassLog("WARN", element, __VA_ARGS__)
#define APASS_LOG_ERROR_F(element, ...) PassLog("ERROR", element, __VA_ARGS__)
} // namespace npu::tile_fwk
