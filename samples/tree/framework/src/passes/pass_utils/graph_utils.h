#pragma once
#include "interface/function/function.h"

namespace npu::tile_fwk {
class GraphUtils {
public:
    static Operation* FindProducer(Function& function, const LogicalTensorPtr& tensor);
    // Puts a new operation between `consumer` and one of its inputs, in the consumer's subgraph.
    static Operation& InsertBefore(Function& function, Operation& consumer, size_t input, Opcode opcode);
};
} // namespace npu::tile_fwk
