#include "sdk/high_level/quant/antiquant.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/quant/quant_blocks.h"

namespace cubelab::sdk::high_level::quant {

namespace {

using isa::VectorRow;

constexpr int64_t FP4_GROUP = 32;

Chain ChainOf(const Operands& operands, DType working)
{
    const DType from = operands.from.type;
    Chain chain(from);
    chain.Cast(FP4.Has(from) ? DType::Bf16 : FP8.Has(from) ? DType::Fp32 : DType::Fp16);
    chain.Cast(FP8.Has(from) ? DType::Fp32 : working);
    if (operands.offset.IsPresent()) {
        chain.Then(VectorRow::Add, OFFSET);
    }
    return chain.Then(VectorRow::Mul, SCALE).Cast(operands.to.type);
}

void RequireScaleType(const Sequence& call, const Operands& operands, EnumSet<DType> others)
{
    const EnumSet<DType> types = FP4.Has(operands.from.type) ? EnumSet<DType>{DType::Fp8E8M0} : others;
    for (const Factor& factor : {operands.scale, operands.offset}) {
        if (factor.IsTensor() && !types.Has(factor.start.type)) {
            call.Fail(FindingKind::Unsupported,
                      fmt::format("cannot widen {} to {} with scales of {}", Name(operands.from.type),
                                  Name(operands.to.type), Name(factor.start.type)));
        }
    }
}

/// One call of the forms of AscendAntiQuant that take `k`.
class WeightWidener {
public:
    WeightWidener(const Sequence& call, const Operands& operands, const Weights& weights, const WorkBuffer& work)
        : call_(call), operands_(operands), weights_(weights), work_(work)
    {
    }

    /// `height` and `width` are of the scales, and 0 where the program has not said.
    void Run(int64_t height, int64_t width) const
    {
        const Grid grid = !operands_.scale.IsTensor() ? Grid{Policy::Tensor, weights_.count, 0}
                          : weights_.isTransposed     ? GridOfTransposed(height, width)
                                                      : GridOfPlain(height, width);
        call_.Expect(!weights_.isTransposed || BytesOf(weights_.start.type, weights_.k) % BLOCK_BYTES == 0,
                     rules::ANTIQUANT_TRANSPOSED_K, "has k = {}", weights_.k);
        ExpectApart(call_, operands_, grid.count);
        std::vector<Chain::Block> blocks = BlocksOf(call_, operands_, grid);
        if (!blocks.empty()) {
            call_.HasRegisters() ? RunInRegisters(grid, blocks) : RunInMemory(grid, blocks);
        }
    }

private:
    bool IsFp4() const { return FP4.Has(weights_.start.type); }
    bool ToHalf() const { return operands_.to.type == DType::Fp16; }
    bool HasOffset() const { return operands_.offset.IsPresent(); }

    int64_t Known(int64_t extent) const
    {
        if (extent == 0) {
            call_.Fail(FindingKind::State, "does not know the shape of its scales and offsets",
                       "pass an AntiQuantShapeInfo, or call SetShapeInfo on their tensors");
        }
        return extent;
    }

    /// The pages promise groups that the vendor's code has on some of its paths only.
    Grid Grouped(Grid grid, int64_t groups, bool cardHasThem) const
    {
        if (groups <= 1) {
            return grid;
        }
        if (!cardHasThem) {
            call_.Complain(
                FindingKind::Limit,
                fmt::format("has {} groups of scales, and the vendor's code for this form ignores groups", groups),
                "call it once for each group");
        }
        call_.Expect(weights_.k % groups == 0, rules::QUANT_WHOLE_ROWS, "has k = {} in {} groups", weights_.k, groups);
        return {Policy::Group, grid.count, grid.columns, DivideUp(weights_.k, groups), weights_.isTransposed ? 1 : 0};
    }

    Grid GridOfPlain(int64_t height, int64_t width) const
    {
        const int64_t n = HasOffset() && !call_.HasRegisters() ? weights_.count / weights_.k : Known(width);
        return IsFp4() ? Grid{Policy::Group, weights_.k * n, n, FP4_GROUP, 0}
                       : Grouped({Policy::Channel, weights_.k * n, n}, height, !HasOffset());
    }

    Grid GridOfTransposed(int64_t height, int64_t width) const
    {
        const int64_t k = weights_.k;
        if (IsFp4()) {
            return {Policy::Group, Known(height) * k, k, FP4_GROUP, 1};
        }
        // dav-3510 counts the rows by the offsets, which may be given as one row.
        const bool countsOffsets = HasOffset() && call_.HasRegisters();
        const int64_t n = !countsOffsets ? weights_.count / k : height > 1 ? height : Known(std::max(height, width));
        return Grouped({Policy::Token, n * k, k}, height == n ? width : 1,
                       !countsOffsets && BytesOfSpreadScales(n) == 0);
    }

    /// Where it can, dav-2201 first spreads the scale of each transposed row over a block of the work buffer. For
    /// bfloat16_t, 64 floats of each row lie there too.
    int64_t BytesOfSpreadScales(int64_t rows) const
    {
        if (!ToHalf()) {
            return weights_.k <= 2040 && weights_.k % 64 == 0 ? rows * (2 * BLOCK_BYTES + isa::REPEAT_BYTES) : 0;
        }
        const int64_t bytes = rows * BLOCK_BYTES * (HasOffset() ? 2 : 1);
        return weights_.k < 4096 && (!work_.isGiven || work_.bytes >= bytes) ? bytes : 0;
    }

    void RunInRegisters(const Grid& grid, std::vector<Chain::Block>& blocks) const
    {
        const DType to = operands_.to.type;
        if (IsFp4() && weights_.isTransposed && !CastScales(blocks)) {
            return;
        }
        const bool staysNarrow =
            ToHalf() || IsFp4() || (HasOffset() && grid.policy != Policy::Tensor && !weights_.isTransposed);
        ChainOf(operands_, staysNarrow ? to : DType::Fp32).RunInRegisters(call_, blocks);
    }

    /// The scales of transposed 4-bit floats wait in the work buffer, in the destination's type.
    bool CastScales(std::vector<Chain::Block>& blocks) const
    {
        const Operand first = std::get<Matrix>(blocks.front().with[SCALE]).start;
        const Matrix& last = std::get<Matrix>(blocks.back().with[SCALE]);
        const int64_t count = last.start.address + last.rows - first.address;
        const DType type = operands_.to.type;
        const std::optional<WorkBuffer> work = call_.Take(work_, type, BytesOf(type, count));
        if (!work) {
            return false;
        }
        const Chain::Block all = {{work->start, 1, count}, {first, 1, count}};
        Chain(first.type).Cast(type).RunInRegisters(call_, {&all, 1});
        for (Chain::Block& block : blocks) {
            call_.RequireApart(*work, all.to.Bytes(), block.to.start, block.to.Bytes());
            Operand& start = std::get<Matrix>(block.with[SCALE]).start;
            start = all.to.At(0, start.address - first.address);
        }
        return true;
    }

    void RunInMemory(const Grid& grid, std::vector<Chain::Block>& blocks) const
    {
        const int64_t spreadBytes = grid.policy == Policy::Token ? BytesOfSpreadScales(blocks.front().to.rows) : 0;
        if (!ToHalf()) {
            return ChainOf(operands_, DType::Fp32)
                .RunInWorkBuffer(call_, blocks, work_, std::max(spreadBytes, isa::REPEAT_BYTES));
        }
        if (spreadBytes > 0) {
            SpreadScales(blocks.front(), spreadBytes);
        }
        ChainOf(operands_, DType::Fp16).RunInDestination(call_, blocks);
    }

    /// With too little room the card reads the scales one by one instead.
    void SpreadScales(Chain::Block& block, int64_t bytes) const
    {
        const std::optional<WorkBuffer> work = call_.Take(work_, DType::Fp16, 0);
        if (!work || work->bytes < bytes) {
            return;
        }
        for (const Matrix& operand : {block.to, block.from}) {
            call_.RequireApart(*work, bytes, operand.start, operand.Bytes());
        }
        Matrix spread = {work->start, block.to.rows, C0(DType::Fp16)};
        for (Source& source : block.with) {
            if (auto* factors = std::get_if<Matrix>(&source)) {
                call_.Move(spread, *factors);
                *factors = {spread.start, factors->rows, factors->columns, spread.pitch, 0};
                spread.start = spread.At(spread.rows, 0);
            }
        }
    }

    const Sequence& call_;
    Operands operands_;
    Weights weights_;
    WorkBuffer work_;
};

}  // namespace

void Widen(const Operand& to, const Weights& from, const ShapedFactor& offset, const ShapedFactor& scale,
           const AscendC::AntiQuantShapeInfo& info, const WorkBuffer& work)
{
    CUBELAB_SEQUENCE("AscendAntiQuant");
    constexpr EnumSet<DType> INTEGERS = {DType::Int4, DType::Int8};
    call.RequireType({INTEGERS, offset.IsPresent() ? BYTE_CODES : BYTE_CODES | INTEGERS | FP4}, from.start.type);
    call.RequireType({{DType::Fp16, DType::Bf16}}, to.type);
    const Operands operands = {to, from.start, scale, offset};
    RequireScaleType(call, operands, {to.type});
    if (offset.IsPresent() ? offset.kind != scale.kind : FP4.Has(from.start.type) && !scale.IsTensor()) {
        call.Fail(FindingKind::Unsupported, "has a number where it needs a tensor of scales or offsets");
    }
    if (!call.Insist(from.k != 0 || !scale.IsTensor(), rules::QUANT_NOT_EMPTY, "has k = 0")) {
        return;
    }
    const auto firstKnown = [](std::array<int64_t, 4> extents) {
        const auto* known = std::ranges::find_if(extents, std::identity());
        return known == extents.end() ? 0 : *known;
    };
    const bool hasOffset = offset.IsPresent();
    WeightWidener(call, operands, from, work)
        .Run(firstKnown({hasOffset ? info.offsetHeight : 0, info.scaleHeight, offset.shape[0], scale.shape[0]}),
             firstKnown({hasOffset ? info.offsetWidth : 0, info.scaleWidth, offset.shape[1], scale.shape[1]}));
}

void WidenByPolicy(Generation generation, const Operands& operands, const Grid& grid, bool isTransposed)
{
    CUBELAB_SEQUENCE(generation == Generation::Older ? "AscendAntiQuant" : "AntiQuantize");
    RequirePolicy(call, operands, grid);
    call.RequireType({BYTE_CODES | FP4}, operands.from.type);
    call.RequireType({vector::types::ANY_FLOAT}, operands.to.type);
    RequireScaleType(call, operands, {operands.to.type, DType::Fp32});
    ExpectApart(call, operands, grid.count);
    Grid laid = grid;
    if (isTransposed) {
        laid.policy = grid.policy == Policy::Token ? Policy::Channel : grid.policy;
        laid.groupAxis = 1 - grid.groupAxis;
    }
    const bool isFp4 = FP4.Has(operands.from.type);
    Operands used = operands;
    call.Expect(!isFp4 || !operands.offset.IsPresent() || generation == Generation::Older, rules::QUANT_NO_OFFSET);
    used.offset = operands.offset.If(!isFp4);
    const DType working = generation == Generation::Older ? used.scale.start.type : DType::Fp32;
    ChainOf(used, isFp4 ? DType::Bf16 : working).RunInRegisters(call, BlocksOf(call, used, laid));
}

}  // namespace cubelab::sdk::high_level::quant
