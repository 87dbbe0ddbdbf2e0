#include "sdk/high_level/quant/quant.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/quant/quant_blocks.h"

namespace cubelab::sdk::high_level::quant {

namespace {

using AscendC::RoundMode;
using isa::VectorRow;

/// A mode that the type does not take gives way to the type's default (documented).
isa::Conversion RoundingTo(const Sequence& call, DType type, RoundMode mode)
{
    if (type == DType::HiFloat8) {
        return {.rounding = Rounding::NearestAway, .isHybrid = mode == RoundMode::CAST_HYBRID};
    }
    const bool isTaken = !FP8.Has(type) && mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_TRUNC;
    return isTaken ? *call.ConversionOf(DType::Fp16, DType::Int8, mode) : isa::Conversion();
}

Chain ChainOf(const Sequence& call, const Operands& operands, DType working, RoundMode mode)
{
    const DType to = operands.to.type;
    Chain chain(operands.from.type);
    chain.Cast(FP8.Has(to) ? DType::Fp32 : working).Then(VectorRow::Mul, SCALE);
    if (operands.offset.IsPresent()) {
        chain.Then(VectorRow::Add, OFFSET);
    }
    if (FP4.Has(to)) {
        chain.Cast(DType::Bf16);
    }
    return chain.Cast(to, RoundingTo(call, to, mode));
}

Grid GridOf(const Sequence& call, const Operands& operands, const Counts& counts,
            const AscendC::AscendQuantConfig& config)
{
    const int64_t* next = counts.given;
    const auto take = [&](int64_t size) { return *next < 0 ? size : *next++; };
    if (!operands.scale.IsTensor()) {
        const bool isConstant = config.calcCount != 0 && (call.HasRegisters() || config.workLocalSize != 0);
        return {Policy::Tensor, isConstant ? config.calcCount : take(counts.ofSource), 0};
    }
    if (config.calcCount != 0 && config.scaleCount != 0) {
        return {Policy::Channel, config.calcCount, config.scaleCount};
    }
    const int64_t scales = take(operands.scale.count);
    call.Expect(!operands.offset.IsTensor() || take(operands.offset.count) == scales, rules::QUANT_OFFSET_COUNT);
    return {Policy::Channel, take(counts.ofSource), scales};
}

/// dav-2201 casts scales and offsets of float where they lie, and so spoils them.
void HalveInPlace(const Sequence& call, Source& source)
{
    if (auto* factors = std::get_if<Matrix>(&source); factors != nullptr && factors->start.type == DType::Fp32) {
        const Matrix floats = factors->Rows(0, 1);
        factors->start.type = DType::Fp16;
        call.Move(factors->Rows(0, 1), floats);
    }
}

}  // namespace

void Narrow(const Operands& operands, const Counts& counts, const AscendC::AscendQuantConfig& config,
            const WorkBuffer& work)
{
    CUBELAB_SEQUENCE("AscendQuant");
    call.RequireType({vector::types::FLOAT, vector::types::ANY_FLOAT}, operands.from.type);
    call.RequireType({{DType::Int8}, BYTE_CODES}, operands.to.type);
    for (const Factor& factor : {operands.scale, operands.offset}) {
        if (factor.IsTensor() && (factor.start.type != operands.from.type || !operands.scale.IsTensor())) {
            call.Fail(FindingKind::Unsupported, "has scales or offsets that do not suit its source",
                      "give it tensors of the source's type, or numbers");
        }
    }
    const Grid grid = GridOf(call, operands, counts, config);
    RequireAlignedRows(call, operands, grid);
    std::vector<Chain::Block> blocks = BlocksOf(call, operands, grid);
    const Chain chain = ChainOf(call, operands, DType::Fp16, RoundMode::CAST_NONE);
    if (call.HasRegisters()) {
        return chain.RunInRegisters(call, blocks);
    }
    if (!blocks.empty()) {
        for (Source& source : blocks.front().with) {
            HalveInPlace(call, source);
        }
        chain.RunInWorkBuffer(call, blocks, work, std::max<int64_t>(BytesOf(DType::Fp16, 32), config.workLocalSize));
    }
}

void NarrowByPolicy(Generation generation, const Operands& operands, const Grid& grid, RoundMode mode)
{
    CUBELAB_SEQUENCE(generation == Generation::Older ? "AscendQuant" : "Quantize");
    RequirePolicy(call, operands, grid);
    call.RequireType({vector::types::ANY_FLOAT}, operands.from.type);
    call.RequireType({vector::types::ANY_FLOAT}, operands.scale.start.type);
    call.RequireType({BYTE_CODES | FP4}, operands.to.type);
    ExpectApart(call, operands, grid.count);
    Operands used = operands;
    call.Expect(!FP4.Has(operands.to.type) || !operands.offset.IsPresent() || generation == Generation::Older,
                rules::QUANT_NO_OFFSET);
    used.offset = operands.offset.If(!FP4.Has(operands.to.type));
    ChainOf(call, used, generation == Generation::Older ? used.scale.start.type : DType::Fp32, mode)
        .RunInRegisters(call, BlocksOf(call, used, grid));
}

}  // namespace cubelab::sdk::high_level::quant
