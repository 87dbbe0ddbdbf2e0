// On-chip memory that a launch has not written holds anything on the card. Here it holds UNDEFINED_BYTE, so that a
// kernel that uses it gives wrong values, and the same ones on every run.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <span>

#include "model/isa/leftovers.h"

namespace cubelab {

/// Remembers which parts of a buffer have been written, so that a small launch leaves little to wipe.
class Scratchpad {
public:
    explicit Scratchpad(std::span<std::byte> bytes)
        : bytes_(bytes), partShift_(std::bit_width((bytes.size() - 1) / PARTS))
    {
    }

    const std::byte* Begin() const { return bytes_.data(); }

    /// From any thread. The bytes lie in the buffer, and there is at least one.
    void NoteWrite(const std::byte* begin, int64_t bytes)
    {
        const int64_t first = (begin - Begin()) >> partShift_;
        const int64_t last = (begin + bytes - 1 - Begin()) >> partShift_;
        const uint64_t parts = UINT64_MAX << first & UINT64_MAX >> (PARTS - 1 - last);
        if ((written_.load(std::memory_order_relaxed) & parts) != parts) {
            written_.fetch_or(parts, std::memory_order_relaxed);
        }
    }

    /// Between launches.
    void Wipe()
    {
        for (uint64_t parts = written_.exchange(0); parts != 0; parts &= parts - 1) {
            const size_t begin = std::min(static_cast<size_t>(std::countr_zero(parts)) << partShift_, bytes_.size());
            std::memset(bytes_.data() + begin, isa::UNDEFINED_BYTE,
                        std::min(size_t{1} << partShift_, bytes_.size() - begin));
        }
    }

private:
    static constexpr int PARTS = 64;

    std::span<std::byte> bytes_;
    int partShift_;
    std::atomic<uint64_t> written_ = UINT64_MAX;
};

}  // namespace cubelab
