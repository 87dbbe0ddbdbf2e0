#include "sdk/cce/intrinsic_call.h"

#include <bit>

namespace cubelab::cce {
namespace {

int64_t AsInteger(Number number)
{
    using enum DType;
    const bool isSigned = EnumSet{Int4, Int8, Int16, Int32, Int64}.Has(number.type);
    // The element is also at the top of its pattern.
    const int below = 64 - Bits(number.type);
    return isSigned ? static_cast<int64_t>(number.pattern) >> below : static_cast<int64_t>(number.pattern >> below);
}

double AsReal(Number number)
{
    switch (number.type) {
        case DType::Fp16: return Fp16::FromBits(number.pattern);
        case DType::Bf16: return Bf16::FromBits(number.pattern);
        case DType::Fp32: return std::bit_cast<float>(static_cast<uint32_t>(number.pattern));
        case DType::Fp64: return std::bit_cast<double>(number.pattern);
        case DType::Uint64: return static_cast<double>(number.pattern);
        default: return static_cast<double>(AsInteger(number));
    }
}

int64_t Truncated(double value) { return std::abs(value) < 0x1p63 ? static_cast<int64_t>(value) : 0; }

}  // namespace

IntrinsicCall::IntrinsicCall(CallSite site) : Call(site), isOutermost_(!Regs().intrinsics.caller)
{
    if (isOutermost_) {
        // Register calls that are still waiting to be issued keep their own names.
        GetCore().IssuePostponed();
        Regs().intrinsics.caller = site;
    }
}

IntrinsicCall::~IntrinsicCall()
{
    if (isOutermost_) {
        Regs().intrinsics.caller.reset();
    }
}

void IntrinsicCall::Refuse(bool isAskedFor, const char* option) const
{
    if (isAskedFor) {
        Fail(FindingKind::Unsupported, fmt::format("uses {}, which cubelab does not support", option),
             "docs/intrinsics.md lists what it does");
    }
}

Operand At(const Pointer& pointer, DType type)
{
    const bool inGm = pointer.space == Space::GM;
    return {inGm ? static_cast<int64_t>(pointer.address) : OnChipOffset(pointer.address), 0, 0, pointer.space, type};
}

isa::Pattern PatternAs(Number number, DType type)
{
    if (number.type == type) {
        return number.pattern;
    }
    switch (type) {
        case DType::Fp16: return sdk::PatternOf(Fp16(AsReal(number)));
        case DType::Bf16: return sdk::PatternOf(Bf16(AsReal(number)));
        case DType::Fp32: return sdk::PatternOf(static_cast<float>(AsReal(number)));
        default:
            return sdk::RepeatLowBits(IsFloat(number.type) ? Truncated(AsReal(number)) : AsInteger(number), Bits(type));
    }
}

}  // namespace cubelab::cce
