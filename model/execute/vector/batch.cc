#include "model/execute/vector/batch.h"

#include <cstring>

namespace cubelab::vector {
namespace {

/// Calls `visit(index, offset)` with the distance in bits of each of `count` lanes from `first` on.
template <class Visit>
void ForEachOffset(const isa::LaneStrides& strides, int64_t first, int64_t count, Visit visit)
{
    const int64_t perBlock = strides.IsEven() ? INT32_MAX : strides.lanesPerBlock;
    const int64_t laneStride = strides.laneStrideBits;
    const int64_t gap = 8 * int64_t{strides.blockStride} - perBlock * laneStride;
    int64_t offset = strides.OffsetOf(first);
    for (int64_t index = 0, end = perBlock - (first == 0 ? 0 : first % perBlock); index < count;
         end += perBlock, offset += gap) {
        for (; index < std::min(end, count); ++index, offset += laneStride) {
            visit(index, offset);
        }
    }
}

/// Calls `copy(packedOffset, offset, bytes)` for elements of whole bytes, with constant sizes where that pays.
template <class Copy>
void ForEachCopy(const isa::LaneStrides& strides, int64_t first, int64_t count, Copy copy)
{
    const int64_t bytes = strides.bits / 8;
    if (strides.laneStrideBits == strides.bits) {
        for (int64_t done = 0, piece = 0; done < count; done += piece) {
            piece = strides.EvenLanes(first + done, count - done);
            copy(done * bytes, strides.OffsetOf(first + done) / 8, piece * bytes);
        }
        return;
    }
    const auto each = [&](auto size) {
        ForEachOffset(strides, first, count, [=](int64_t index, int64_t bit) { copy(index * size, bit >> 3, size); });
    };
    switch (bytes) {
        case 1: return each(std::integral_constant<int64_t, 1>());
        case 2: return each(std::integral_constant<int64_t, 2>());
        case 4: return each(std::integral_constant<int64_t, 4>());
        default: return each(bytes);
    }
}

std::byte LowBits(int bits) { return static_cast<std::byte>((1 << bits) - 1); }

}  // namespace

void PackLanes(std::byte* packed, const std::byte* start, const isa::LaneStrides& strides, int64_t first, int64_t count)
{
    if (strides.bits >= 8) {
        ForEachCopy(strides, first, count,
                    [=](int64_t to, int64_t from, auto bytes) { std::memcpy(packed + to, start + from, bytes); });
        return;
    }
    ForEachOffset(strides, first, count, [=, low = LowBits(strides.bits)](int64_t index, int64_t bit) {
        packed[index] = (start[bit >> 3] >> (bit & 7)) & low;
    });
}

void UnpackLanes(const std::byte* packed, std::byte* start, const isa::LaneStrides& strides, int64_t first,
                 int64_t count)
{
    if (strides.bits >= 8) {
        ForEachCopy(strides, first, count,
                    [=](int64_t from, int64_t to, auto bytes) { std::memcpy(start + to, packed + from, bytes); });
        return;
    }
    ForEachOffset(strides, first, count, [=, low = LowBits(strides.bits)](int64_t index, int64_t bit) {
        start[bit >> 3] = (start[bit >> 3] & ~(low << (bit & 7))) | ((packed[index] & low) << (bit & 7));
    });
}

Batch::Batch(const MemoryView& memory, const isa::Lanes& lanes, int64_t repeat, int64_t begin, int64_t end)
    : ub_(memory.At({.space = Space::UB})), lanes_(lanes), repeat_(repeat), begin_(begin), end_(end)
{
    lanes.ForEachRun(begin, end, [&](int64_t first, int64_t count) {
        isOneRun_ = first == begin;
        count_ += count;
    });
}

std::byte* Batch::Start(const isa::LaneOperand& operand) const
{
    return ub_ + operand.start.address + repeat_ * operand.repeatStride;
}

std::byte* Batch::InPlace(const isa::LaneOperand& operand) const
{
    return isOneRun_ && operand.IsPacked() ? Start(operand) + begin_ * operand.bits / 8 : nullptr;
}

const std::byte* Batch::Read(const isa::LaneOperand& operand, Staging& staging) const
{
    if (const std::byte* packed = InPlace(operand)) {
        return packed;
    }
    std::byte* next = staging.bytes;
    lanes_.ForEachRun(begin_, end_, [&](int64_t first, int64_t count) {
        PackLanes(next, Start(operand), operand, first, count);
        next += count * DivideUp(operand.bits, 8);
    });
    return staging.bytes;
}

void Batch::Write(const isa::LaneOperand& operand, const std::byte* packed) const
{
    lanes_.ForEachRun(begin_, end_, [&](int64_t first, int64_t count) {
        UnpackLanes(packed, Start(operand), operand, first, count);
        packed += count * DivideUp(operand.bits, 8);
    });
}

}  // namespace cubelab::vector
