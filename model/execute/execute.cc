#include "model/execute/execute.h"

namespace cubelab {

void Execute(const Operation& operation, const MemoryView& memory)
{
    std::visit(
        [&]<class Op>(const Op& instruction) {
            if constexpr (!isa::Ordering<Op> && !std::same_as<Op, isa::ScalarAccess>) {
                // By its exact type: an instruction without an Execute of its own would convert, and come back here.
                static_cast<void (*)(const Op&, const MemoryView&)>(Execute)(instruction, memory);
            }
        },
        operation);
}

}  // namespace cubelab
