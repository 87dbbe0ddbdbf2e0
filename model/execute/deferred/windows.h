// A fractal of L1, L0A or L0B may be a window on GM: a note of where its bytes are, in place of the bytes.
#pragma once

#include <vector>

#include "model/execute/scratchpad.h"
#include "model/isa/footprint.h"
#include "model/simd/simd.h"

namespace cubelab {

/// Rows of a matrix in GM: 16 rows of 32 bytes, or the transpose of C0 rows of 16 elements.
struct Window {
    const std::byte* origin = nullptr;  // null when the buffer holds the bytes
    int32_t pitch = 0;
    int32_t transposeBits = 0;

    explicit operator bool() const { return origin != nullptr; }
    Window operator+(int64_t bytes) const { return {origin + bytes, pitch, transposeBits}; }
    bool operator==(const Window&) const = default;
};

/// The windows of one buffer. Addresses are offsets in it.
class Windows {
public:
    Windows(std::byte* buffer, int64_t bytes, Scratchpad& scratchpad)
        : buffer_(buffer), scratchpad_(scratchpad), windows_(bytes / FRACTAL_BYTES)
    {
    }

    Window& At(int64_t address) { return windows_[static_cast<uint64_t>(address) / FRACTAL_BYTES]; }

    /// Whether there is a window between the first byte of the region and its last.
    bool AnyNear(const Region& region);
    /// Puts the bytes of a range into the buffer.
    void Fill(int64_t address, int64_t bytes);
    void FillAll() { Fill(0, std::ssize(windows_) * FRACTAL_BYTES); }
    void DropAll() { std::ranges::fill(windows_, Window{}); }
    void Read(std::byte* to, int64_t address, int64_t bytes);
    std::byte ByteAt(int64_t address);
    /// Makes the buffer fit for an access that knows nothing of windows.
    void Prepare(const Access& access);

    /// How many of the first `rows` rows of an operand of Mmad are one matrix in GM. Its fractals are `rowStride` apart
    /// along the rows, and there are `blocks` of them `depthStride` apart.
    simd::PlainRows FindPlainRows(const Operand& operand, int64_t rows, int64_t rowStride, int64_t blocks,
                                  int64_t depthStride);

private:
    std::byte* buffer_;
    Scratchpad& scratchpad_;  // that the buffer is part of
    std::vector<Window> windows_;
};

}  // namespace cubelab
