// The driver adds calls of these to the user's code for the cores. See tools/driver/device/.
#include <bit>
#include <utility>
#include <vector>

#include "model/machine/largest_allocation.h"
#include "model/report/site_mark.h"
#include "sdk/dialect/wrapped_value.h"
#include "sdk/lower/call.h"

namespace cubelab::dialect {

/// `most` is the largest value of the type, and so one less than a power of two.
extern "C" void cubelab_value_wraps(int64_t value, int64_t most, WrappedUse use)
{
    const sdk::Call call = CUBELAB_CALL("scalar code");
    const int bits = std::bit_width(static_cast<uint64_t>(most));
    if (use == WrappedUse::Offset) {
        // Kernels also compute the offset of a next tile that they never load. The smallest element is half a byte.
        const bool couldBeMeant = value / 2 < largestAllocationBytes;
        call.GetCore().Complain({FindingKind::Bounds,
                                 fmt::format("computes the offset {} in 32 bits, where it wraps to {}", value,
                                             most == INT32_MAX ? int64_t{static_cast<int32_t>(value)} : value & most),
                                 {},
                                 "cast the first factor to int64_t, and keep the offset in an int64_t",
                                 couldBeMeant ? Severity::Error : Severity::Warning},
                                call.Site());
        return;
    }
    call.GetCore().Complain(
        {FindingKind::Limit,
         fmt::format("narrows {} to {} bits for a count or a stride, which leaves {}", value, bits, value & most),
         {},
         "split the work, or use a form of the call that has wider fields",
         use == WrappedUse::Field ? Severity::Error : Severity::Warning},
        call.Site());
}

/// Returns the mark to put back when the call has ended.
extern "C" uint32_t cubelab_enter_library(uint32_t mark)
{
    // Spares all but the first of a line's calls the lock.
    // It is on the heap, because a library that Python loads may have little thread-local storage.
    thread_local std::vector<std::pair<const void*, uint32_t>> noted(256);
    const std::pair<const void*, uint32_t> call = {__builtin_return_address(0), mark};
    if (std::exchange(noted[mark % std::size(noted)], call) != call) {
        NoteMarkedCall(mark, call.first);
    }
    return std::exchange(CUBELAB_CALL("a call").Regs().libraryCall, mark);
}

extern "C" void cubelab_leave_library(uint32_t outer) { CUBELAB_CALL("a call").Regs().libraryCall = outer; }

}  // namespace cubelab::dialect
