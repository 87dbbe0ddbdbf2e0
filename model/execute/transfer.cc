#include "model/execute/atomic.h"
#include "model/execute/element.h"
#include "model/execute/execute.h"
#include "model/isa/leftovers.h"
#include "model/numeric/float16.h"
#include "model/simd/simd.h"

namespace cubelab {
namespace {

template <class Narrow>
void Widen(std::byte* to, const std::byte* from, int64_t bytes)
{
    for (int64_t at = 0; at < bytes; at += sizeof(Narrow)) {
        StoreElement<float>(to + 2 * at, LoadElement<Narrow>(from + at));
    }
}

void Pad(const isa::Copy& copy, std::byte* to, const std::byte* from)
{
    isa::Pattern pattern = copy.hasPadValue ? copy.padValue : UINT64_MAX / UINT8_MAX * isa::UNDEFINED_BYTE;
    if (RepeatsFirstElement(copy)) {
        const int64_t size = std::min(BytesOf(copy.from.type, 1), copy.runBytes);
        auto* bytes = reinterpret_cast<std::byte*>(&pattern);
        for (int64_t at = 0; at < int64_t{sizeof pattern}; ++at) {
            bytes[at] = from[at % size];
        }
    }
    FillPattern(to, copy.leftPadBytes, pattern);
    FillPattern(to + copy.leftPadBytes + copy.runBytes, copy.rightPadBytes, pattern);
}

void CopyRun(const isa::Copy& copy, std::byte* to, const std::byte* from)
{
    if (copy.atomic.op != isa::Atomic::Op::None) {
        StoreAtomically(to, from, copy.runBytes, copy.atomic);
    } else if (copy.Widens()) {
        (copy.from.type == DType::Bf16 ? Widen<Bf16> : Widen<Fp16>)(to, from, copy.runBytes);
    } else {
        std::memmove(to + copy.leftPadBytes, from, copy.runBytes);
        if (copy.leftPadBytes + copy.rightPadBytes > 0) {
            Pad(copy, to, from);
        }
    }
}

void CopyRuns(const isa::Copy& copy, std::byte* to, const std::byte* from)
{
    const PairedAxis& runs = copy.axes[0];
    for (int64_t run = 0; run < runs.count; ++run) {
        CopyRun(copy, to + run * runs.toStride, from + run * runs.fromStride);
    }
}

/// The runs of a copy that transposes or broadcasts are single elements.
template <class Element>
void CopyElements(const isa::Copy& copy, std::byte* to, const std::byte* from)
{
    const PairedAxis runs = copy.axes[0];
    for (int64_t run = 0; run < runs.count; ++run) {
        StoreElement(to + run * runs.toStride, LoadElement<Element>(from + run * runs.fromStride));
    }
}

auto InnerLoopOf(const isa::Copy& copy)
{
    const bool isPlain = copy.atomic.op == isa::Atomic::Op::None && copy.WrittenRunBytes() == copy.runBytes;
    switch (isPlain ? copy.runBytes : 0) {
        case sizeof(uint8_t): return &CopyElements<uint8_t>;
        case sizeof(uint16_t): return &CopyElements<uint16_t>;
        case sizeof(uint32_t): return &CopyElements<uint32_t>;
        case sizeof(uint64_t): return &CopyElements<uint64_t>;
        default: return &CopyRuns;
    }
}

template <class Element>
void ColumnsToNz(const isa::ToNz& copy, std::byte* to, const std::byte* from)
{
    constexpr int64_t SIZE = sizeof(Element);
    for (int64_t first = 0; first < copy.rowBytes; first += BLOCK_BYTES, to += copy.toColumnStride) {
        const int64_t count = std::min(BLOCK_BYTES, copy.rowBytes - first) / SIZE;
        const std::byte* columns = from + first / SIZE * copy.fromPitch;
        for (int64_t row = 0; row < copy.rows; ++row) {
            std::array<Element, BLOCK_BYTES / SIZE> block = {};
            for (int64_t column = 0; column < count; ++column) {
                block[column] = LoadElement<Element>(columns + column * copy.fromPitch + row * SIZE);
            }
            StoreElement(to + row * copy.toRowStride, block);
        }
    }
}

}  // namespace

void Execute(const isa::Copy& copy, const MemoryView& memory)
{
    const auto& [x, y, z] = copy.axes;
    const auto innerLoop = InnerLoopOf(copy);
    for (int64_t i = 0; i < z.count; ++i) {
        for (int64_t j = 0; j < y.count; ++j) {
            innerLoop(copy, memory.At(copy.to) + i * z.toStride + j * y.toStride,
                      memory.At(copy.from) + i * z.fromStride + j * y.fromStride);
        }
    }
}

void Execute(const isa::ToNz& copy, const MemoryView& memory)
{
    for (int64_t matrix = 0; matrix < copy.matrices.count; ++matrix) {
        std::byte* to = memory.At(copy.to) + matrix * copy.matrices.toStride;
        const std::byte* from = memory.At(copy.from) + matrix * copy.matrices.fromStride;
        if (!copy.columnMajor) {
            simd::NdToNz({to, from, copy.rows, copy.rowBytes, copy.fromPitch, copy.toRowStride, copy.toColumnStride});
        } else if (copy.ElementBytes() == 1) {
            ColumnsToNz<uint8_t>(copy, to, from);
        } else if (copy.ElementBytes() == 2) {
            ColumnsToNz<uint16_t>(copy, to, from);
        } else {
            ColumnsToNz<uint32_t>(copy, to, from);
        }
    }
}

void Execute(const isa::Fill& fill, const MemoryView& memory)
{
    const Region offsets = {{}, fill.runBytes, {fill.runs, fill.outer[0], fill.outer[1]}};
    offsets.ForEachRun([&](int64_t offset) { FillPattern(memory.At(fill.to) + offset, fill.runBytes, fill.value); });
}

void Execute(const isa::LoadFractals& load, const MemoryView& memory)
{
    simd::MoveFractals({
        .to = memory.At(load.to),
        .from = memory.At(load.from),
        .outer = {load.outer.count, load.outer.fromStride, load.outer.toStride},
        .inner = {load.inner.count, load.inner.fromStride, load.inner.toStride},
        .transposeBits = load.transpose ? Bits(load.from.type) : 0,
        .fromPartStride = load.fromPartStride,
        .toPartStride = load.toPartStride,
    });
}

}  // namespace cubelab
