#include "sdk/high_level/quant/quant_blocks.h"

#include "model/rules/high_level.h"

namespace cubelab::sdk::high_level::quant {

std::vector<Chain::Block> BlocksOf(const Sequence& call, const Operands& operands, const Grid& grid)
{
    std::vector<Chain::Block> blocks;
    if (call.Counted(grid.count) == 0) {
        return blocks;
    }
    const int64_t columns = grid.policy == Policy::Tensor ? grid.count : grid.columns;
    const int64_t group = grid.groupSize;
    if (!call.Insist(columns != 0, rules::QUANT_NOT_EMPTY, "has rows of 0 elements") ||
        !call.Insist(grid.policy != Policy::Group || group != 0, rules::QUANT_NOT_EMPTY, "has groupSize = 0")) {
        return blocks;
    }
    call.Expect(grid.count % columns == 0, rules::QUANT_WHOLE_ROWS, "has {} elements in rows of {}", grid.count,
                columns);
    const int64_t rows = grid.count / columns;
    const bool scalesColumns = grid.policy == Policy::Channel || (grid.policy == Policy::Group && grid.groupAxis == 0);
    const Operand to = call.PlacedInUb(operands.to, "a destination");
    const Operand from = call.PlacedInUb(operands.from, "a source");
    // `first` counts the operands' elements, and `firstFactor` the scales.
    const auto add = [&](int64_t first, int64_t height, int64_t width, int64_t firstFactor) {
        const auto part = [&](const Operand& all) { return Matrix{all + BytesOf(all.type, first), height, width}; };
        const auto source = [&](const Factor& factor, const char* role) -> Source {
            if (!factor.IsTensor()) {
                return double{factor.number};
            }
            // Of a uint64_t, only the float in its low half counts.
            const int64_t step = factor.start.type == DType::Uint64 ? 2 : 1;
            const int64_t bytes = BytesOf(factor.start.type, 1);
            Operand start =
                call.PlacedInUb(factor.start, role, scalesColumns ? BLOCK_BYTES : bytes) + firstFactor * bytes;
            start.type = step == 2 ? DType::Fp32 : start.type;
            return Matrix{start, height, width, scalesColumns ? 0 : step, scalesColumns ? step : 0};
        };
        if (height * width > 0) {
            blocks.push_back(
                {part(to), part(from), {source(operands.scale, "its scales"), source(operands.offset, "its offsets")}});
        }
    };
    // The bounds check stops a call at the end of UB.
    const int64_t rowsInUb = std::min(rows, 2 * call.Arch().Capacity(Space::UB) / columns + 1);
    if (grid.policy != Policy::Group) {
        add(0, rows, columns, 0);
    } else if (scalesColumns) {
        for (int64_t row = 0; row < rowsInUb; row += group) {
            add(row * columns, std::min(group, rows - row), columns, row / group * columns);
        }
    } else if (columns % group == 0) {
        add(0, rows * columns / group, group, 0);
    } else {
        const int64_t whole = columns / group;
        for (int64_t row = 0; row < rowsInUb; ++row) {
            add(row * columns, whole, group, row * (whole + 1));
            add(row * columns + whole * group, 1, columns % group, row * (whole + 1) + whole);
        }
    }
    return blocks;
}

void RequirePolicy(const Sequence& call, const Operands& operands, const Grid& grid)
{
    call.Require(Feature::WideVectorUnit, "vector registers");
    if (grid.policy > Policy::Group) {
        call.Fail(FindingKind::Unsupported, "has a policy that is reserved", "use PER_TOKEN or PER_GROUP");
    }
    if (operands.scale.IsTensor() == (grid.policy == Policy::Tensor)) {
        call.Fail(FindingKind::Unsupported, "has a scale that does not suit its policy",
                  "PER_TENSOR takes a number, and the others take a tensor");
    }
    if (grid.policy == Policy::Group && grid.groupAxis != 0 && grid.groupAxis != 1) {
        call.Fail(FindingKind::Unsupported, fmt::format("has kDim = {}", grid.groupAxis),
                  "groups lie along axis 0 or 1");
    }
    if (grid.policy != Policy::Group && (FP4.Has(operands.to.type) || FP4.Has(operands.from.type))) {
        call.Fail(FindingKind::Unsupported, "has 4-bit floats, which only PER_GROUP takes");
    }
    call.Expect(grid.policy != Policy::Group || grid.groupSize % 32 == 0, rules::QUANT_GROUP_SIZE, "has groupSize = {}",
                grid.groupSize);
    RequireAlignedRows(call, operands, grid);
}

void RequireAlignedRows(const Sequence& call, const Operands& operands, const Grid& grid)
{
    const int64_t bytes = std::min(BytesOf(operands.to.type, grid.columns), BytesOf(operands.from.type, grid.columns));
    call.Expect(grid.policy == Policy::Tensor || grid.count <= grid.columns || bytes % BLOCK_BYTES == 0,
                rules::QUANT_ROWS_ARE_BLOCKS, "has rows of {} bytes", bytes);
}

void ExpectApart(const Sequence& call, const Operands& operands, int64_t count)
{
    const Operand& to = operands.to;
    const Operand& from = operands.from;
    const bool isApart =
        to.address + BytesOf(to.type, count) <= from.address || from.address + BytesOf(from.type, count) <= to.address;
    call.Expect(isApart || (to.address == from.address && Bits(to.type) <= Bits(from.type)), rules::QUANT_APART);
}

}  // namespace cubelab::sdk::high_level::quant
