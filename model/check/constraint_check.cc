// The rules of copies and the cube that depend on where an instruction writes, or on the values that it reads. The
// lowerings check those that a call's arguments settle.
#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "model/check/check.h"
#include "model/execute/execute.h"
#include "model/rules/copy.h"
#include "model/rules/cube.h"

namespace cubelab::check {
namespace {

/// The vendor's own TSCM queues take the first half of the reserved end, so a write has to reach the second. Kernels
/// without vector cores fill L1 to its last byte and work (observed), so there it also has to start in that end.
void CheckEndOfL1(const CoreStep& step)
{
    const int64_t reserved = step.Arch().reservedBytes;
    const int64_t end = step.Arch().Capacity(Space::L1) - reserved;
    for (const Touch& touch : step.touches) {
        if (touch.extent.end > end + reserved / 2 && touch.start->space == Space::L1 && touch.Writes() &&
            (step.launch.vectorCoresPerSlot > 0 || touch.extent.begin >= end)) {
            step.Note("end of L1", nullptr, [&] {
                return Breach(rules::L1_END_IS_RESERVED, fmt::format("writes L1 up to {:#x}", touch.extent.end));
            });
        }
    }
}

/// The first of a factor's rows or columns that has something in the high half of the byte at `first`.
std::optional<int64_t> FindSpareNibble(const CoreStep& step, const Operand& first, int64_t lines, int64_t fractalStride)
{
    for (int64_t line = 0; line < lines; ++line) {
        const Operand at = first + (line / FRACTAL_ROWS * fractalStride + line % FRACTAL_ROWS * BLOCK_BYTES);
        if ((step.values.ByteAt(at) >> 4) != std::byte{}) {
            return line;
        }
    }
    return std::nullopt;
}

/// The reference says that nothing past k counts. Users of the card report that the rest of a last byte does.
void CheckOddDepth(const CoreStep& step, const isa::Mmad& mmad)
{
    const int64_t fractal = mmad.k / 2 / BLOCK_BYTES;
    const int64_t byte = mmad.k / 2 % BLOCK_BYTES;
    const auto row = FindSpareNibble(step, mmad.a + (fractal * mmad.aDepthStride + byte), mmad.m, mmad.aRowStride);
    const auto column =
        row ? FindSpareNibble(step, mmad.b + (fractal * mmad.BDepthStride() + byte), mmad.n, FRACTAL_BYTES) : row;
    if (column) {
        step.Note("spare half-byte", nullptr, [&] {
            return Finding{
                FindingKind::Limit,
                fmt::format("has an odd k = {} of int4b_t, and the spare half-byte is not zero in row {} of A "
                            "and column {} of B; the card is reported to multiply it too",
                            mmad.k, *row, *column),
                {},
                "clear the high half of the last byte along K, in A or in B",
                Severity::Warning};
        });
    }
}

void CheckSparseIndex(const CoreStep& step, const isa::Mmad& mmad)
{
    constexpr int64_t LINE_BYTES = BLOCK_BYTES / isa::BYTES_PER_INDEX_BYTE;
    constexpr int64_t DEPTHS_PER_BYTE = 2 * isa::BYTES_PER_INDEX_BYTE;
    const std::byte* index = step.values.At(isa::IndexOf(mmad.b));
    for (int64_t byte = 0; byte < mmad.k / DEPTHS_PER_BYTE; ++byte) {
        const std::byte* first =
            index + byte / LINE_BYTES * mmad.BDepthStride() / isa::BYTES_PER_INDEX_BYTE + byte % LINE_BYTES;
        for (int64_t column = 0; column < mmad.n; ++column) {
            const std::byte four = first[column * LINE_BYTES];
            if ((four & four >> 1 & std::byte{0x55}) != std::byte{}) {
                return step.Note("sparse index", nullptr, [&] {
                    return Breach(rules::SPARSE_INDEX_RANGE, fmt::format("has an index of 3 in column {}", column));
                });
            }
        }
    }
}

void CheckScales(const CoreStep& step, const isa::Fixpipe& fix)
{
    const std::optional<Operand>& table = fix.quantisation->perColumn;
    for (int64_t column = 0; column < (table ? fix.columns : 1); ++column) {
        auto bytes =
            std::bit_cast<std::array<std::byte, sizeof(float)>>(static_cast<uint32_t>(fix.quantisation->scalar));
        for (int64_t byte = 0; table && byte < std::ssize(bytes); ++byte) {
            const Operand at = *table + (BytesOf(DType::Uint64, column) + byte);
            bytes[byte] = at.space == Space::L1 ? step.values.ByteAt(at) : *step.values.At(at);
        }
        const auto scale = std::bit_cast<float>(bytes);
        if (const int kind = std::fpclassify(scale); kind != FP_NORMAL && kind != FP_ZERO) {
            return step.Note("scale", nullptr, [&] {
                return Breach(
                    rules::SCALE_IS_A_NORMAL_NUMBER,
                    fmt::format("scales {} by {}", table ? fmt::format("column {}", column) : "its result", scale));
            });
        }
    }
}

class ConstraintCheck : public Check {
public:
    using Check::Check;

    void Executing(const CoreStep& step) override
    {
        const auto* mmad = step.As<isa::Mmad>();
        if (mmad == nullptr) {
            CheckEndOfL1(step);
        } else if (mmad->sparse) {
            CheckSparseIndex(step, *mmad);
        } else if (mmad->a.type == DType::Int4 && mmad->k % 2 != 0) {
            CheckOddDepth(step, *mmad);
        }
        if (const auto* fix = step.As<isa::Fixpipe>(); fix != nullptr && fix->quantisation) {
            CheckScales(step, *fix);
        }
    }
};

const Registered<ConstraintCheck> REGISTERED(
    {.name = "operand limits",
     .lifetime = Lifetime::Launch,
     .stage = Stage::Operands,
     .executing =
         OPERATIONS<isa::Copy, isa::ToNz, isa::Fill, isa::LoadFractals, isa::LoadPixels, isa::Mmad, isa::Fixpipe>});

}  // namespace
}  // namespace cubelab::check
