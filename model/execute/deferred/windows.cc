#include "model/execute/deferred/windows.h"

#include <cstring>
#include <utility>

#include "model/execute/mmad.h"

namespace cubelab {
namespace {

void CopyThrough(std::byte* to, const Window& window)
{
    if (window.transposeBits == 0) {
        for (int64_t row = 0; row < FRACTAL_ROWS; ++row) {
            std::memcpy(to + row * BLOCK_BYTES, window.origin + row * window.pitch, BLOCK_BYTES);
        }
        return;
    }
    // The window is the first half, or all, of a square. Its rows go in pieces of 16 bytes.
    constexpr int64_t PIECE = BLOCK_BYTES / 2;
    Fractal square[2];
    Fractal turned[2];
    auto* bytes = reinterpret_cast<std::byte*>(square);
    const int64_t rows = BLOCK_BYTES * 8 / window.transposeBits;
    for (int64_t piece = 0; piece < window.transposeBits / 8; ++piece) {
        for (int64_t row = 0; row < rows; ++row) {
            std::memcpy(bytes + piece / 2 * FRACTAL_BYTES + row * BLOCK_BYTES + piece % 2 * PIECE,
                        window.origin + row * window.pitch + piece * PIECE, PIECE);
        }
    }
    simd::MoveFractals(
        {reinterpret_cast<std::byte*>(turned), bytes, {}, {}, window.transposeBits, FRACTAL_BYTES, FRACTAL_BYTES});
    std::memcpy(to, turned, FRACTAL_BYTES);
}

/// The same bytes in as few runs as joining neighbours gives.
Region Joined(Region region)
{
    for (Axis& axis : region.axes) {
        if (axis.stride == region.runBytes) {
            region.runBytes *= std::exchange(axis.count, 1);
        }
    }
    return region;
}

}  // namespace

void Windows::Fill(int64_t address, int64_t bytes)
{
    for (int64_t at = address / FRACTAL_BYTES * FRACTAL_BYTES; at < address + bytes; at += FRACTAL_BYTES) {
        if (Window& window = At(at)) {
            scratchpad_.NoteWrite(buffer_ + at, FRACTAL_BYTES);
            CopyThrough(buffer_ + at, std::exchange(window, {}));
        }
    }
}

void Windows::Read(std::byte* to, int64_t address, int64_t bytes)
{
    if (address % FRACTAL_BYTES == 0 && bytes == FRACTAL_BYTES && At(address)) {
        CopyThrough(to, At(address));
    } else {
        Fill(address, bytes);
        std::memcpy(to, buffer_ + address, bytes);
    }
}

std::byte Windows::ByteAt(int64_t address)
{
    const Window& window = At(address);
    if (!window) {
        return buffer_[address];
    }
    const int64_t row = address % FRACTAL_BYTES / BLOCK_BYTES;
    const int64_t byte = address % BLOCK_BYTES;
    const int64_t size = window.transposeBits / 8;
    return window.origin[size == 0 ? row * window.pitch + byte : byte / size * window.pitch + row * size + byte % size];
}

bool Windows::AnyNear(const Region& region)
{
    return std::any_of(&At(region.Begin()), &At(region.End() - 1) + 1,
                       [](const Window& window) { return static_cast<bool>(window); });
}

void Windows::Prepare(const Access& access)
{
    if (!AnyNear(access.region)) {
        return;
    }
    const Region region = Joined(access.region);
    region.ForEachRun([&](int64_t begin) {
        if (access.kind == AccessKind::Write) {
            for (int64_t at = RoundUp(begin, FRACTAL_BYTES); at + FRACTAL_BYTES <= begin + region.runBytes;
                 at += FRACTAL_BYTES) {
                At(at) = {};
            }
        }
        Fill(begin, region.runBytes);
    });
}

simd::PlainRows Windows::FindPlainRows(const Operand& operand, int64_t rows, int64_t rowStride, int64_t blocks,
                                       int64_t depthStride)
{
    const Window first = At(operand.address);
    const bool isTransposed = first.transposeBits != 0;
    if ((operand.address | rowStride | depthStride) % FRACTAL_BYTES != 0 || !first ||
        (isTransposed && first.transposeBits != Bits(operand.type))) {
        return {};
    }
    simd::PlainRows plain = {first.origin, first.pitch, 0, !isTransposed};
    const int64_t c0 = C0(operand.type);
    const int64_t rowBytes = BytesOf(operand.type, FRACTAL_ROWS);  // of a fractal's 16 rows, in one line of a transpose
    int64_t fractals = DivideUp(rows, FRACTAL_ROWS);
    // The fractal that holds the second block of the first line shows how far apart blocks are.
    const int64_t second = isTransposed ? BLOCK_BYTES / rowBytes : 1;
    if (second > 0 && second < (isTransposed ? fractals : blocks)) {
        if (const Window& window = At(operand.address + second * (isTransposed ? rowStride : depthStride))) {
            plain.blockStride = window.origin - first.origin;
        }
    }
    const int64_t depthStep = isTransposed ? c0 * plain.pitch : plain.blockStride;
    const Window* start = &At(operand.address);
    const int64_t rowStep = rowStride / FRACTAL_BYTES;
    const int64_t blockStep = depthStride / FRACTAL_BYTES;
    for (int64_t row = 0; row < fractals; ++row) {
        Window expected = first;
        expected.origin = isTransposed ? plain.At(0, row * rowBytes) : plain.At(row * FRACTAL_ROWS, 0);
        const Window* window = start + row * rowStep;
        for (int64_t block = 0; block < blocks; ++block, expected.origin += depthStep) {
            if (window[block * blockStep] != expected) {
                fractals = row;
            }
        }
    }
    plain.count = std::min(rows, fractals * FRACTAL_ROWS);
    return plain.count == 0 ? simd::PlainRows{} : plain;
}

}  // namespace cubelab
