#include "sdk/high_level/layout/fill_global.h"

#include <cstring>

#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {

WorkBuffer FillFreeUb(const char* api, const vector::Argument& value)
{
    constexpr int64_t MOST_BYTES = 255 * isa::REPEAT_BYTES;
    CUBELAB_SEQUENCE(api){};
    const DType type = value.operand.type;
    call.RequireType(vector::MOVED, type);
    std::optional<WorkBuffer> work = call.Take({}, type, BLOCK_BYTES);
    if (!work) {
        return {};
    }
    work->bytes = std::min(work->bytes, MOST_BYTES);
    // Filling GM twice with one value needs no flag in between (documented), since UB does not change.
    const std::pair fill(work->start.address, value.scalar);
    if (std::exchange(call.Regs().lastGlobalFill, fill) == fill) {
        const std::byte* bytes = call.GetCore().Peek(work->start, work->bytes, call.Site());
        constexpr size_t WORD = sizeof value.scalar;
        if (std::memcmp(bytes, &value.scalar, WORD) == 0 && std::memcmp(bytes, bytes + WORD, work->bytes - WORD) == 0) {
            call.Counted(0);  // which leaves the mask as the card does
            return *work;
        }
    }
    Operand words = work->start;
    words.type = vector::UnsignedLike(type);
    const Matrix all = {words, 1, call.Counted(work->bytes / BytesOf(words.type, 1))};
    call.Run(isa::VectorMap{.lanes = all.Lanes(), .to = all.Laid(), .scalar = value.scalar, .scalarType = words.type});
    return *work;
}

}  // namespace cubelab::sdk::high_level
