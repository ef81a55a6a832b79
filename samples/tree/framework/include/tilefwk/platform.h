#pragma once

namespace npu::tile_fwk {
enum class NPUArch { DAV_2201 = 2201, DAV_3510 = 3510, DAV_UNKNOWN };

NPUArch CurrentArch();
} // namespace npu::tile_fwk
