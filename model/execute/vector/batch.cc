#include "model/execute/vector/batch.h"

#include <cstring>

namespace cubelab::vector {
namespace {

template <size_t BYTES>
void CopyEach(std::byte* to, int64_t toStride, const std::byte* from, int64_t fromStride, int64_t count)
{
    for (int64_t index = 0; index < count; ++index) {
        std::memmove(to + index * toStride, from + index * fromStride, BYTES);
    }
}

void CopyElements(std::byte* to, int64_t toStride, const std::byte* from, int64_t fromStride, int64_t bytes,
                  int64_t count)
{
    if (toStride == bytes && fromStride == bytes) {
        std::memmove(to, from, count * bytes);
        return;
    }
    switch (bytes) {
        case 1: return CopyEach<1>(to, toStride, from, fromStride, count);
        case 2: return CopyEach<2>(to, toStride, from, fromStride, count);
        case 4: return CopyEach<4>(to, toStride, from, fromStride, count);
        case 8: return CopyEach<8>(to, toStride, from, fromStride, count);
        default: return CopyEach<BLOCK_BYTES>(to, toStride, from, fromStride, count);
    }
}

std::byte LowBits(int bits) { return static_cast<std::byte>((1 << bits) - 1); }

}  // namespace

Batch::Batch(const MemoryView& memory, const isa::Lanes& lanes, int64_t repeat, int64_t begin, int64_t end)
    : ub_(memory.At({.space = Space::UB})), lanes_(lanes), repeat_(repeat), begin_(begin), end_(end)
{
    lanes.ForEachRun(begin, end, [&](int64_t, int64_t count) { count_ += count; });
}

/// Calls `visit(bit, done, count)` for lanes that one stride reaches, of which `done` came before.
template <class Visit>
void Batch::ForEachPiece(const isa::LaneOperand& operand, Visit visit) const
{
    int64_t done = 0;
    lanes_.ForEachRun(begin_, end_, [&](int64_t first, int64_t count) {
        for (const int64_t end = first + count; first < end; first += count, done += count) {
            count = operand.EvenLanes(first, end - first);
            visit(operand.BitOf(repeat_, first), done, count);
        }
    });
}

std::byte* Batch::InPlace(const isa::LaneOperand& operand) const
{
    const bool isPacked = operand.bits >= 8 && operand.laneStrideBits == operand.bits && operand.IsEven() &&
                          lanes_.Next(begin_, false) >= begin_ + count_;
    return isPacked ? ub_ + operand.BitOf(repeat_, begin_) / 8 : nullptr;
}

const std::byte* Batch::Read(const isa::LaneOperand& operand, Staging& staging) const
{
    if (const std::byte* packed = InPlace(operand)) {
        return packed;
    }
    const int64_t bytes = operand.bits / 8;
    ForEachPiece(operand, [&](int64_t bit, int64_t done, int64_t count) {
        if (bytes > 0) {
            CopyElements(staging.bytes + done * bytes, bytes, ub_ + bit / 8, operand.laneStrideBits / 8, bytes, count);
            return;
        }
        for (int64_t index = done; index < done + count; ++index, bit += operand.laneStrideBits) {
            staging.bytes[index] = (ub_[bit >> 3] >> (bit & 7)) & LowBits(operand.bits);
        }
    });
    return staging.bytes;
}

void Batch::Write(const isa::LaneOperand& operand, const std::byte* packed) const
{
    const int64_t bytes = operand.bits / 8;
    ForEachPiece(operand, [&](int64_t bit, int64_t done, int64_t count) {
        if (bytes > 0) {
            CopyElements(ub_ + bit / 8, operand.laneStrideBits / 8, packed + done * bytes, bytes, bytes, count);
            return;
        }
        const std::byte low = LowBits(operand.bits);
        for (int64_t index = done; index < done + count; ++index, bit += operand.laneStrideBits) {
            ub_[bit >> 3] = (ub_[bit >> 3] & ~(low << (bit & 7))) | ((packed[index] & low) << (bit & 7));
        }
    });
}

}  // namespace cubelab::vector
