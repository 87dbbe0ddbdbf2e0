#include "sdk/high_level/sequence.h"

#include "sdk/ascendc/queue.h"

namespace cubelab::sdk::high_level {

namespace {

/// The end of UB holds a message to the cube core (observed).
constexpr int64_t MESSAGE_BYTES = 128;
constexpr int64_t BYTES_WITHOUT_A_PIPE = 8 * KIB;

}  // namespace

std::optional<WorkBuffer> Sequence::Take(WorkBuffer work, DType type, int64_t leastBytes) const
{
    if (!work.isGiven) {
        const int64_t end = Arch().Capacity(Space::UB) - MESSAGE_BYTES;
        int64_t begin = end - BYTES_WITHOUT_A_PIPE;
        if (Regs().pipe != nullptr) {
            begin = std::clamp<int64_t>(Regs().pipe->Pool().usedBytes[static_cast<int>(Space::UB)], 0, end);
        } else {
            Warn(FindingKind::State, "has no work buffer, and no TPipe to take one from; here it uses the end of UB",
                 "give it a LocalTensor<uint8_t> to work in");
        }
        work.start = {.address = begin, .space = Space::UB};
        work.bytes = end - begin;
    }
    if (work.bytes < leastBytes) {
        Complain(FindingKind::Bounds,
                 fmt::format("needs a work buffer of at least {} bytes, and {} {}", leastBytes,
                             work.isGiven ? "is given" : "its TPipe has left", work.bytes),
                 work.isGiven ? "make the buffer larger" : "leave more of UB free, or give it a buffer to work in");
        return std::nullopt;
    }
    work.start = PlacedInUb(work.start, "its work buffer");
    work.start.type = type;
    return work;
}

}  // namespace cubelab::sdk::high_level
