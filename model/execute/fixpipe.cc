// A plain cast goes straight to its destination. Anything else goes row by row through three steps:
// quantise, convert, store.
#include <bit>
#include <cfloat>
#include <cmath>

#include "model/execute/atomic.h"
#include "model/execute/element.h"
#include "model/execute/execute.h"
#include "model/numeric/float16.h"
#include "model/numeric/small_float.h"
#include "model/simd/simd.h"

namespace cubelab {
namespace {

constexpr int64_t CHUNK_COLUMNS = 256;  // a multiple of every group size
constexpr int64_t VALUE_BYTES = 4;

/// The fields of a quantisation parameter (documented).
struct QuantParameter {
    uint64_t bits;

    float Scale() const { return std::bit_cast<float>(static_cast<uint32_t>(bits) & 0xffffe000U); }
    bool Shifts() const { return ((bits >> 36) & 1) != 0; }
    int Shift() const { return static_cast<int>((bits >> 32) & 0xf) + 1; }
    int Offset() const { return static_cast<int>(static_cast<int64_t>(bits << 18) >> 55); }
    bool IsSigned() const { return ((bits >> 46) & 1) != 0; }
};

float Scaled(const isa::Fixpipe& fix, const std::byte* from, QuantParameter parameter, bool hasPreShift)
{
    auto value = LoadElement<float>(from);
    if (fix.from.type == DType::Int32) {
        auto integer = LoadElement<int32_t>(from);
        if (hasPreShift && parameter.Shifts()) {
            integer = std::clamp<int32_t>(integer >> parameter.Shift(), INT16_MIN, INT16_MAX);
        }
        value = static_cast<float>(integer);
    }
    return fix.relu && value < 0 ? 0.0F : value * parameter.Scale();
}

/// Rounds and saturates to 9 bits, adds the offset, and saturates to 8 (documented).
std::byte ToByte(float value, QuantParameter parameter)
{
    const float rounded = std::isnan(value) ? 0.0F : std::rint(std::clamp(value, -256.0F, 255.0F));
    const int shifted = static_cast<int>(rounded) + parameter.Offset();
    return static_cast<std::byte>(parameter.IsSigned() ? std::clamp(shifted, -128, 127) : std::clamp(shifted, 0, 255));
}

std::byte ToSmallFloat(float value, const isa::Fixpipe& fix)
{
    const Rounding rounding = fix.to.type == DType::HiFloat8 ? Rounding::NearestAway : Rounding::NearestEven;
    return std::byte{fix.quantisation->hybrid ? EncodeHiFloat8Hybrid(value, fix.saturate)
                                              : EncodeSmallFloat(fix.to.type, value, rounding, fix.saturate)};
}

float LargestOf(DType type)
{
    switch (type) {
        case DType::Fp16: return Fp16::FromBits(Fp16::INFINITE - 1);
        case DType::Bf16: return Bf16::FromBits(Bf16::INFINITE - 1);
        default: return FLT_MAX;
    }
}

/// Converts `count` values of one row, starting at column `first`, to consecutive elements.
void ConvertChunk(const isa::Fixpipe& fix, const MemoryView& memory, const std::byte* row, int64_t first, int64_t count,
                  std::byte* out)
{
    std::array<std::byte, CHUNK_COLUMNS * VALUE_BYTES> values;
    for (int64_t j = 0; j < count; j += FRACTAL_ROWS) {
        std::memcpy(&values[j * VALUE_BYTES], row + (first + j) / FRACTAL_ROWS * fix.fromColumnStride,
                    std::min(FRACTAL_ROWS, count - j) * VALUE_BYTES);
    }
    const bool toBytes = Bits(fix.to.type) == 8;
    if (const auto& quantisation = fix.quantisation) {
        const std::byte* perColumn = quantisation->perColumn ? memory.At(*quantisation->perColumn) : nullptr;
        for (int64_t j = 0; j < count; ++j) {
            const QuantParameter parameter = {perColumn != nullptr ? LoadElement<uint64_t>(perColumn + (first + j) * 8)
                                                                   : quantisation->scalar};
            const float scaled = Scaled(fix, &values[j * VALUE_BYTES], parameter, quantisation->hasPreShift);
            if (toBytes) {
                out[j] = IsFloat(fix.to.type) ? ToSmallFloat(scaled, fix) : ToByte(scaled, parameter);
            } else {
                StoreElement(&values[j * VALUE_BYTES], scaled);
            }
        }
    }
    if (toBytes) {
        return;
    }
    if (fix.saturate && IsFloat(fix.to.type)) {
        const float largest = LargestOf(fix.to.type);
        for (int64_t j = 0; j < count; ++j) {
            const auto value = LoadElement<float>(&values[j * VALUE_BYTES]);
            StoreElement(&values[j * VALUE_BYTES], std::isnan(value) ? 0.0F : std::clamp(value, -largest, largest));
        }
    }
    simd::Drain({out, values.data(), 1, count, L0C_ROW_BYTES, 0, BytesOf(fix.to.type, FRACTAL_ROWS), fix.to.type,
                 fix.relu && !fix.quantisation});
}

void StoreChunk(const isa::Fixpipe& fix, std::byte* row, int64_t first, int64_t count, const std::byte* converted)
{
    const int64_t size = BytesOf(fix.to.type, 1);
    const int64_t run = fix.toGroupStride == fix.groupColumns * size ? count : fix.groupColumns;
    for (int64_t j = 0; j < count; j += run) {
        std::byte* to = row + (first + j) / fix.groupColumns * fix.toGroupStride;
        const int64_t bytes = std::min(run, count - j) * size;
        if (fix.atomic.op == isa::Atomic::Op::None) {
            std::memcpy(to, converted + j * size, bytes);
        } else {
            StoreAtomically(to, converted + j * size, bytes, fix.atomic);
        }
    }
}

bool IsPlainCast(const isa::Fixpipe& fix)
{
    return !fix.quantisation && !fix.saturate && fix.atomic.op == isa::Atomic::Op::None &&
           fix.groupColumns == FRACTAL_ROWS && fix.fromRowStride == L0C_ROW_BYTES;
}

}  // namespace

void Execute(const isa::Fixpipe& fix, const MemoryView& memory)
{
    for (int64_t matrix = 0; matrix < fix.matrices.count; ++matrix) {
        std::byte* to = memory.At(fix.to) + matrix * fix.matrices.toStride;
        const std::byte* from = memory.At(fix.from) + matrix * fix.matrices.fromStride;
        if (IsPlainCast(fix)) {
            simd::Drain({to, from, fix.rows, fix.columns, fix.fromColumnStride, fix.toRowStride, fix.toGroupStride,
                         fix.to.type, fix.relu});
            continue;
        }
        std::array<std::byte, CHUNK_COLUMNS * VALUE_BYTES> converted;
        for (int64_t row = 0; row < fix.rows; ++row) {
            for (int64_t first = 0; first < fix.columns; first += CHUNK_COLUMNS) {
                const int64_t count = std::min(CHUNK_COLUMNS, fix.columns - first);
                ConvertChunk(fix, memory, from + row * fix.fromRowStride, first, count, converted.data());
                StoreChunk(fix, to + row * fix.toRowStride, first, count, converted.data());
            }
        }
    }
}

}  // namespace cubelab
