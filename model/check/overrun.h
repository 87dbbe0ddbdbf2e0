// An access that leaves the tensor through which it is made.
#pragma once

#include "model/check/core_step.h"

namespace cubelab::check {

/// The bytes of the touch's memory that belong to its tensor, whose last block counts whole.
inline ByteExtent TensorOf(const Touch& touch)
{
    return ByteExtent::Dense(touch.start->tensorBegin - touch.base, RoundUp(touch.start->tensorBytes, BLOCK_BYTES));
}

inline bool Overruns(const Touch& touch)
{
    const ByteExtent tensor = TensorOf(touch);
    return touch.start->tensorBytes > 0 && (touch.extent.begin < tensor.begin || touch.extent.end > tensor.end);
}

/// Calls `visit` with each run of the touch that lies outside its tensor.
template <class Visit>
void ForEachRunOutside(const Touch& touch, Visit visit)
{
    const ByteExtent tensor = TensorOf(touch);
    touch.extent.ForEachRun([&](int64_t begin, int64_t end) {
        if (begin < tensor.begin) {
            visit(ByteExtent::Dense(begin, std::min(end, tensor.begin) - begin));
        }
        if (const int64_t first = std::max(begin, tensor.end); first < end) {
            visit(ByteExtent::Dense(first, end - first));
        }
    });
}

/// Only a write on the chip is an error by itself.
Severity SeverityOfOverrun(const Touch& touch);
/// Complete with its call and its core.
Finding DescribeOverrun(const CoreStep& step, const Touch& touch);

}  // namespace cubelab::check
