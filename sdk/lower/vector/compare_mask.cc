// The compare mask. Like every register it is the lowering's, so a call that fills it looks at UB at once.
#include "model/execute/element.h"
#include "model/execute/vector/batch.h"
#include "model/simd/float_environment.h"
#include "sdk/lower/vector/lowerings.h"
#include "sdk/lower/vector/vector_call.h"

namespace cubelab::sdk::vector {
namespace {

using AscendC::SELMODE;
using isa::LaneMask;
using isa::LaneOperand;
using isa::Lanes;

LaneOperand PlaceWords(const VectorCall& call, Operand start, const char* role)
{
    start.type = DType::Uint64;
    return LaneOperand::Elements(call.PlacedInUb(start, role, sizeof(LaneMask)), 1, 0);
}

LaneMask CompareMask(const VectorCall& call)
{
    const std::optional<LaneMask>& mask = call.Regs().compareMask;
    if (!mask) {
        call.Complain(FindingKind::State, "reads the compare mask, which was never set",
                      "call SetCmpMask first, or a Compare that has no destination");
    }
    return mask.value_or(LaneMask{});
}

/// dav-3510 keeps the mask in variables of the scalar unit, and moves it between barriers (observed).
void SettleForScalarUnit(const VectorCall& call)
{
    if (call.Arch().Has(Feature::WideVectorUnit)) {
        call.Issue(isa::Barrier{}, Pipe::S);
    }
}

/// Each source is copied under a mask of its own lanes.
void SelectByBits(const VectorCall& call, const LaneRange& range, const Argument& to, const Argument& a,
                  const Argument& b, const LaneMask& bits)
{
    const Lanes all = call.LanesOf(range, LanesPerRepeat(to.operand.type));
    for (const auto& [source, flip] : {std::pair(&a, uint64_t{0}), std::pair(&b, UINT64_MAX)}) {
        Lanes lanes = all;
        lanes.mask = {all.mask[0] & (bits[0] ^ flip), all.mask[1] & (bits[1] ^ flip)};
        call.RunChecked(call.Mapping(lanes, call.Place(to, "a destination", lanes), {source, 1}));
    }
}

}  // namespace

void VectorCall::PrepareSelect(const Operand& bits, const Argument& b, SELMODE mode) const
{
    const Operand placed = PlacedInUb(bits, "its bits");
    if (mode == SELMODE::VSEL_CMPMASK_SPR) {
        Regs().compareMask = LoadElement<LaneMask>(GetCore().Peek(placed, sizeof(LaneMask), Site()));
        return;
    }
    // The scalar, or the address of the bits, gets there by way of 32 copies in UB (observed).
    constexpr int64_t COPIES = 32;
    const bool hasScalar = b.kind == Argument::Kind::Scalar;
    const uint64_t word = hasScalar ? b.scalar : PatternOf(static_cast<uint32_t>(placed.address));
    SpoilReservedUb(BytesOf(hasScalar ? b.operand.type : DType::Uint32, COPIES));
    Regs().compareMask = {word, word};
}

void CompareToMask(const char* api, const LaneRange& range, const Argument& a, const Argument& b, AscendC::CMPMODE mode)
{
    CUBELAB_VECTOR_CALL(api);
    const DType type = a.operand.type;
    call.RequireType({types::FLOAT}, type);
    const Lanes all = call.LanesOf(range, LanesPerRepeat(type));
    const Lanes lanes = Lanes::Counted(all.perRepeat, all.repeats == 0 ? 0 : all.In(0));
    const Lanes masked = {lanes.perRepeat, lanes.repeats, lanes.inLastRepeat, all.mask};
    // On dav-2201 a lane that takes no part keeps its bit (documented).
    LaneMask bits =
        call.Arch().Has(Feature::WideVectorUnit) ? LaneMask{} : call.Regs().compareMask.value_or(LaneMask{});
    if (!masked.Empty()) {
        const std::array sources = {call.Place(a, "a source", masked), call.Place(b, "a source", masked)};
        const std::array starts = {call.Fetch(masked, sources[0]), call.Fetch(masked, sources[1])};
        const isa::Formula formula = {.op = Relation(mode), .from = {type, type, type}};
        const simd::FloatEnvironment environment;
        masked.ForEachRun(0, masked.In(0), [&](int64_t first, int64_t count) {
            alignas(64) std::byte packed[3][isa::REPEAT_BYTES];
            for (size_t source = 0; source < sources.size(); ++source) {
                cubelab::vector::PackLanes(packed[source], starts[source], sources[source], first, count);
            }
            cubelab::vector::Compute(formula, packed[2], {packed[0], packed[1]}, count);
            for (int64_t lane = first; lane < first + count; ++lane) {
                bits[lane / 64] &= ~(uint64_t{1} << lane % 64);
                bits[lane / 64] |= std::to_integer<uint64_t>(packed[2][lane - first]) << lane % 64;
            }
        });
    }
    call.Regs().compareMask = bits;
    if (call.Arch().Has(Feature::WideVectorUnit)) {
        call.AwaitVector();
    }
}

void LoadCompareMask(const char* api, const Operand& from)
{
    CUBELAB_VECTOR_CALL(api);
    SettleForScalarUnit(call);
    call.Regs().compareMask =
        LoadElement<LaneMask>(call.Fetch(Lanes::Repeated(2, 1), PlaceWords(call, from, "a source")));
    SettleForScalarUnit(call);
}

void StoreCompareMask(const char* api, const Operand& to)
{
    CUBELAB_VECTOR_CALL(api);
    SettleForScalarUnit(call);
    LaneOperand place = PlaceWords(call, to, "a destination");
    for (const uint64_t word : CompareMask(call)) {
        call.Run(
            isa::VectorMap{.lanes = Lanes::Repeated(1, 1), .to = place, .scalar = word, .scalarType = DType::Uint64});
        place.start = place.start + sizeof word;
    }
    SettleForScalarUnit(call);
}

void SelectByMask(const char* api, int64_t repeats, const Argument& to, const Argument& a, const Argument& b,
                  SELMODE mode)
{
    CUBELAB_VECTOR_CALL(api);
    const DType type = to.operand.type;
    call.RequireType({types::FLOAT, MOVED.narrow}, type);
    const LaneRange range = {0, repeats, false};
    const LaneMask mask = CompareMask(call);
    if (mode == SELMODE::VSEL_CMPMASK_SPR) {
        SelectByBits(call, range, to, a, b, mask);
    } else if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) {
        const uint64_t scalar =
            Bits(type) == 16 ? PatternOf(static_cast<uint16_t>(mask[0])) : PatternOf(static_cast<uint32_t>(mask[0]));
        call.Select(range, to, b.operand, a, {to.operand, Argument::Kind::Scalar, {}, scalar}, mode);
    } else {
        call.Select(range, to, {.address = OnChipOffset(mask[0]), .space = Space::UB}, a, b, mode);
    }
}

}  // namespace cubelab::sdk::vector
