#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace npu::tile_fwk {
enum class DataType { DT_FP16, DT_BF16, DT_FP32 };
enum class MemoryType { MEM_UNKNOWN, MEM_DEVICE_DDR, MEM_UB, MEM_L1 };

struct TileRange {
    int64_t start = -1;
    int64_t end = -1;
};

class LogicalTensor {
public:
    LogicalTensor(DataType type, int64_t length) : dataType_(type), length_(length) {}

    DataType Datatype() const { return dataType_; }
    int64_t Length() const { return length_; }
    MemoryType GetMemoryTypeOriginal() const { return memoryTypeOriginal_; }
    void SetMemoryTypeOriginal(MemoryType type) { memoryTypeOriginal_ = type; }
    const std::string& GetDynValidShape() const { return dynValidShape_; }
    void UpdateDynValidShape(const std::string& shape) { dynValidShape_ = shape; }

    bool isSubGraphBoundary = false;
    TileRange memoryrange;

private:
    DataType dataType_;
    int64_t length_;
    MemoryType memoryTypeOriginal_ = MemoryType::MEM_UNKNOWN;
    std::string dynValidShape_;
};

using LogicalTensorPtr = std::shared_ptr<LogicalTensor>;
using LogicalTensors = std::vector<LogicalTensorPtr>;
} // namespace npu::tile_fwk
