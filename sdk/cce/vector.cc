#include "sdk/cce/vector.h"

#include "model/rules/vector.h"
#include "sdk/cce/intrinsic_call.h"
#include "sdk/lower/vector/lowerings.h"
#include "sdk/lower/vector/vector_call.h"

using namespace cubelab;
using namespace cubelab::cce;
using namespace cubelab::sdk;
using AscendC::ReduceType;
using isa::VectorRow;
using vector::Argument;

namespace {

/// A call of an instruction that only dav-2201 has.
class MemoryCall : public IntrinsicCall {
public:
    MemoryCall(CallSite site, int32_t repeats) : IntrinsicCall(site), range{0, repeats, false}
    {
        if (Arch().Has(Feature::WideVectorUnit)) {
            Lacks("vector instructions that work on UB directly",
                  [](const Architecture& arch) { return !arch.Has(Feature::WideVectorUnit); });
        }
    }

    /// For an intrinsic whose name gives the type. Those for 4-bit types take any pointer.
    InUb As(InUb pointer, DType type) const
    {
        if (pointer.isTyped && pointer.type != type && type != DType::Int4) {
            Fail(FindingKind::Unsupported,
                 fmt::format("is given a pointer to {} where it takes one to {}", Name(pointer.type), Name(type)));
        }
        pointer.type = type;
        return pointer;
    }

    vector::LaneRange range;
};

/// An instruction with two sources has 8 bits for each stride.
Argument Strided(InUb pointer, int32_t block, int32_t repeat, int bits = 16)
{
    return {At(pointer), Argument::Kind::Strided, {block, repeat, bits, bits}};
}

Argument Scalar(Number value, DType type)
{
    return {{.space = Space::UB, .type = type}, Argument::Kind::Scalar, {}, PatternAs(value, type)};
}

void Reduce(const MemoryCall& call, ReduceType type, vector::Group group, int32_t order, InUb dst, InUb src,
            int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat)
{
    vector::ReduceGroups({call.Api(), type, static_cast<AscendC::ReduceOrder>(order & ONLY_INDEX)}, group, call.range,
                         At(dst), dstRepeat, Strided(src, srcBlock, srcRepeat));
}

/// Sums all repeats into the accumulator, and writes no memory.
void Accumulate(const MemoryCall& intrinsic, const Argument& from)
{
    const vector::VectorCall call(intrinsic.Site());
    if (!call.IsFor(CoreKind::Vector)) {
        return;
    }
    call.RequireType({vector::types::FLOAT}, from.operand.type);
    const isa::Lanes lanes = call.LanesOf(intrinsic.range, vector::LanesPerRepeat(from.operand.type));
    isa::VectorReduce reduce = {.lanes = lanes,
                                .from = call.Place(from, "a source", lanes),
                                .groupLanes = lanes.perRepeat,
                                .total = isa::VectorReduce::Total::InOrder,
                                .saturatesFloats = call.Regs().saturateFloats};
    reduce.overall = &call.Setting(vector::Result::Sum);
    call.Run(reduce);
}

void Requantise(const MemoryCall& call, const Argument& to, const Argument& from, bool usesTable, bool upperHalves)
{
    auto& scale = call.Regs().requantisation;
    const auto asSet = scale;
    if (const auto* word = std::get_if<uint64_t>(&asSet); word != nullptr && usesTable) {
        scale = At({*word * BLOCK_BYTES, Space::UB}, DType::Uint64);
    }
    vector::CastDequant(call.Api(), call.range, to, from, usesTable, upperHalves);
    scale = asSet;
}

void TransposeRows(const IntrinsicCall& call, DType type, ub_addr8_t dst, ub_addr8_t src,
                   const AscendC::TransDataTo5HDParams& params)
{
    const auto& lists = call.Regs().intrinsics.addressLists;
    const auto rowOf = [&](ub_addr8_t first, int row) {
        return Operand{.address = lists[(first + row / 8) % lists.size()][row % 8], .space = Space::UB, .type = type};
    };
    vector::Rows to;
    vector::Rows from;
    for (int row = 0; row < AscendC::NCHW_CONV_ADDR_LIST_SIZE; ++row) {
        to[row] = rowOf(dst, row);
        from[row] = rowOf(src, row);
    }
    vector::TransposeRows(to, from, params);
}

}  // namespace

// clang-format off
#define UNARY_PARAMETERS                                                                                               \
    InUb dst, InUb src, int32_t repeats, int32_t dstBlock, int32_t srcBlock, int32_t dstRepeat, int32_t srcRepeat
#define BINARY_PARAMETERS                                                                                              \
    InUb dst, InUb a, InUb b, int32_t repeats, int32_t dstBlock, int32_t aBlock, int32_t bBlock, int32_t dstRepeat,    \
    int32_t aRepeat, int32_t bRepeat
#define SCALAR_PARAMETERS                                                                                              \
    InUb dst, InUb src, Number scalar, int32_t repeats, int32_t dstBlock, int32_t srcBlock, int32_t dstRepeat,         \
    int32_t srcRepeat
#define REDUCTION_PARAMETERS InUb dst, InUb src, int32_t repeats, int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat

#define BODY(...)                                                                                                      \
    {                                                                                                                  \
        const MemoryCall call(CUBELAB_SITE, repeats);                                                                  \
        __VA_ARGS__;                                                                                                   \
    }
#define DESTINATION Strided(dst, dstBlock, dstRepeat)
#define SOURCE Strided(src, srcBlock, srcRepeat)
#define SOURCES Strided(a, aBlock, aRepeat, 8), Strided(b, bBlock, bRepeat, 8)
#define MAP_TWO(Row) vector::Map({VectorRow::Row}, call.range, Strided(dst, dstBlock, dstRepeat, 8), {SOURCES})

#define WITH_STRIDE_MODES(intrinsic, PARAMETERS, ...)                                                                  \
    void intrinsic(PARAMETERS, bool repeatMode, bool sizeMode)                                                         \
    BODY(call.Refuse(repeatMode || sizeMode, "a stride mode"); intrinsic(__VA_ARGS__))

#define CUBELAB_UNARY(intrinsic, name, Row)                                                                            \
    void intrinsic(UNARY_PARAMETERS) BODY(vector::Map({VectorRow::Row}, call.range, DESTINATION, {SOURCE}))            \
    WITH_STRIDE_MODES(intrinsic, UNARY_PARAMETERS, dst, src, repeats, dstBlock, srcBlock, dstRepeat, srcRepeat)
#define CUBELAB_BINARY(intrinsic, name, Row)                                                                           \
    void intrinsic(BINARY_PARAMETERS) BODY(MAP_TWO(Row))                                                               \
    WITH_STRIDE_MODES(intrinsic, BINARY_PARAMETERS, dst, a, b, repeats, dstBlock, aBlock, bBlock, dstRepeat, aRepeat,  \
                      bRepeat)
#define CUBELAB_WITH_SCALAR(intrinsic, name, Row)                                                                      \
    void intrinsic(SCALAR_PARAMETERS)                                                                                  \
    BODY(vector::Map({VectorRow::Row}, call.range, DESTINATION, {SOURCE, Scalar(scalar, src.type)}))                   \
    WITH_STRIDE_MODES(intrinsic, SCALAR_PARAMETERS, dst, src, scalar, repeats, dstBlock, srcBlock, dstRepeat, srcRepeat)
// The bits of the result are packed, whatever its strides, and the register takes one repeat (documented).
#define CUBELAB_COMPARISON(relation, MODE)                                                                             \
    void vcmp_##relation(InUb a, InUb b, int32_t repeats, int32_t /*dstBlock*/, int32_t aBlock, int32_t bBlock,        \
                         int32_t /*dstRepeat*/, int32_t aRepeat, int32_t bRepeat)                                      \
    BODY(vector::CompareToMask(call.Api(), {0, 1, false}, SOURCES, AscendC::CMPMODE::MODE))                            \
    void vcmpv_##relation(InUb dst, InUb a, InUb b, int32_t repeats, int32_t /*dstBlock*/, int32_t aBlock,             \
                          int32_t bBlock, int32_t /*dstRepeat*/, int32_t aRepeat, int32_t bRepeat)                     \
    BODY(vector::Compare(call.Api(), call.range, At(dst), SOURCES, AscendC::CMPMODE::MODE))                            \
    void vcmpvs_##relation(InUb dst, InUb src, Number scalar, int32_t repeats, int32_t /*dstBlock*/, int32_t srcBlock, \
                           int32_t /*dstRepeat*/, int32_t srcRepeat)                                                   \
    BODY(vector::Compare(call.Api(), call.range, At(dst), SOURCE, Scalar(scalar, src.type), AscendC::CMPMODE::MODE))
#define CUBELAB_CONVERSION(intrinsic, name, FROM, TO, ROUNDING)                                                        \
    void intrinsic(UNARY_PARAMETERS)                                                                                   \
    BODY(dst = call.As(dst, DType::TO); src = call.As(src, DType::FROM);                                               \
         vector::Cast(call.Api(), call.range, DESTINATION, SOURCE, AscendC::RoundMode::ROUNDING))
#include "sdk/cce/vector_list.h"

#define NARROWING(intrinsic, Row, FROM, TO)                                                                            \
    void intrinsic(BINARY_PARAMETERS, bool upperHalf)                                                                  \
    BODY(call.Refuse(upperHalf, "the upper half of each block"); dst = call.As(dst, DType::TO);                        \
         a = call.As(a, DType::FROM); MAP_TWO(Row))
#define RECTIFYING(intrinsic, Row)                                                                                     \
    void intrinsic(BINARY_PARAMETERS) BODY(MAP_TWO(Row))                                                               \
    NARROWING(intrinsic##conv_f322f16, Row##Cast, Fp32, Fp16)                                                          \
    NARROWING(intrinsic##conv_f162s8, Row##Cast, Fp16, Int8)                                                           \
    NARROWING(intrinsic##conv_s162s8, Row##Cast, Int16, Int8)
RECTIFYING(vaddrelu, AddRelu)
RECTIFYING(vsubrelu, SubRelu)

void vshr(SCALAR_PARAMETERS, bool rounds)
BODY(const bool isSigned = src.type == DType::Int16 || src.type == DType::Int32;
     vector::Map({VectorRow::ShiftRight, false, rounds && isSigned}, call.range, DESTINATION,
                 {SOURCE, Scalar(scalar, src.type)}))

void vcopy(UNARY_PARAMETERS) BODY(vector::CopyLanes(call.range, DESTINATION, SOURCE))

void vbrcb(InUb dst, InUb src, int32_t dstBlock, int32_t dstRepeat, int32_t repeats)
BODY(vector::BroadcastToBlocks(DESTINATION, At(src), repeats))

void vector_dup(InUb dst, Number value, int32_t repeats, int32_t dstBlock, int32_t /*unusedBlock*/, int32_t dstRepeat,
                int32_t /*unusedRepeat*/)
BODY(vector::Duplicate(call.Api(), call.range, DESTINATION, Scalar(value, dst.type)))

void vgather(InUb dst, InUb offsets, uint64_t table, int32_t dstRepeat, int32_t repeats)
BODY(vector::GatherOrScatter(call.range, Strided(dst, 1, dstRepeat), At({table, Space::UB}, dst.type), At(offsets),
                             false))

void vgatherb(InUb dst, InUb offsets, uint64_t table, int32_t dstRepeat, int32_t dstBlock, int32_t repeats)
BODY(vector::GatherBlocks(DESTINATION, At({table, Space::UB}, dst.type), At(offsets), repeats))

#define REDUCE(TYPE, GROUP, order)                                                                                     \
    Reduce(call, ReduceType::TYPE, vector::Group::GROUP, order, dst, src, dstRepeat, srcBlock, srcRepeat)
void vcadd(REDUCTION_PARAMETERS) BODY(REDUCE(SUM, Repeat, ONLY_VALUE))
void vcmax(REDUCTION_PARAMETERS) BODY(REDUCE(MAX, Repeat, VALUE_INDEX))
void vcmin(REDUCTION_PARAMETERS) BODY(REDUCE(MIN, Repeat, VALUE_INDEX))
void vcgadd(REDUCTION_PARAMETERS) BODY(REDUCE(SUM, Block, ONLY_VALUE))
void vcgmax(REDUCTION_PARAMETERS) BODY(REDUCE(MAX, Block, ONLY_VALUE))
void vcgmin(REDUCTION_PARAMETERS) BODY(REDUCE(MIN, Block, ONLY_VALUE))
void vcpadd(REDUCTION_PARAMETERS) BODY(REDUCE(SUM, Pair, ONLY_VALUE))
void vcmax(REDUCTION_PARAMETERS, int32_t order) BODY(REDUCE(MAX, Repeat, order))
void vcmin(REDUCTION_PARAMETERS, int32_t order) BODY(REDUCE(MIN, Repeat, order))
void vcadd(REDUCTION_PARAMETERS, int32_t accumulates)
BODY(accumulates != 0 ? Accumulate(call, SOURCE) : REDUCE(SUM, Repeat, ONLY_VALUE))

#define REQUANTISE(intrinsic, usesTable, upperHalves)                                                                  \
    void intrinsic(UNARY_PARAMETERS)                                                                                   \
    BODY(src = call.As(src, DType::Int16); Requantise(call, DESTINATION, SOURCE, usesTable, upperHalves))
REQUANTISE(vconv_deqs162b8h, false, true)
REQUANTISE(vconv_deqs162b8l, false, false)
REQUANTISE(vconv_vdeqs162b8h, true, true)
REQUANTISE(vconv_vdeqs162b8l, true, false)

#define SELECT(mode) vector::SelectByMask(call.Api(), repeats, Strided(dst, dstBlock, dstRepeat, 8), SOURCES, mode)
void vsel(BINARY_PARAMETERS) BODY(SELECT(AscendC::SELMODE::VSEL_CMPMASK_SPR))
void vsel(BINARY_PARAMETERS, int32_t mode)
BODY(call.Expect(mode >= 0 && mode <= 2, rules::SELECT_MODE_EXISTS); SELECT(static_cast<AscendC::SELMODE>(mode)))

void vreducev2(InUb dst, InUb src, InUb bits, int32_t repeats, int32_t srcBlock, int32_t pattern, int32_t srcRepeat,
               int32_t bitsRepeat)
BODY(vector::Compress(call.Api(), At(dst), At(src), At(bits), pattern, {srcBlock, repeats, srcRepeat, bitsRepeat}))
    // clang-format on

    void set_deqscale(Number scale)
{
    const auto call = CUBELAB_INTRINSIC;
    const uint64_t bits =
        IsFloat(scale.type) ? PatternAs(scale, DType::Fp16) & 0xffff : PatternAs(scale, DType::Uint64);
    vector::SetDequantScale(bits);
    call.Regs().requantisation = bits;
}

void set_cmpmask(InUb from) { vector::LoadCompareMask(CUBELAB_INTRINSIC.Api(), At(from)); }
void get_cmpmask(InUb to) { vector::StoreCompareMask(CUBELAB_INTRINSIC.Api(), At(to)); }
int64_t get_rsvd_cnt() { return vector::ReadResult(CUBELAB_INTRINSIC.Api(), vector::Result::KeptCount); }
int64_t get_vms4_sr() { return vector::ReadResult(CUBELAB_INTRINSIC.Api(), vector::Result::Merged); }
int64_t get_acc_val() { return vector::ReadResult(CUBELAB_INTRINSIC.Api(), vector::Result::Sum); }
int64_t get_max_min_cnt() { return vector::ReadResult(CUBELAB_INTRINSIC.Api(), vector::Result::Extreme); }

void vbitsort(InUb dst, InUb keys, InUb tags, int32_t repeats)
{
    vector::SortGroups(CUBELAB_INTRINSIC.Api(), At(dst), At(keys), At(tags), repeats);
}

void vmrgsort4(InUb dst, const void* fourPointers, int32_t repeats, uint16_t first, uint16_t second, uint16_t third,
               uint16_t fourth, bool suspends, int32_t validBits)
{
    const uint16_t lengths[] = {first, second, third, fourth};
    vector::MergedLists lists = {.lengths = lengths, .validBits = validBits, .suspends = suspends};
    uint64_t addresses[4];
    std::memcpy(addresses, fourPointers, sizeof addresses);
    std::ranges::transform(addresses, lists.starts,
                           [&](uint64_t address) { return At({address, Space::UB}, dst.type); });
    vector::Merge(CUBELAB_INTRINSIC.Api(), At(dst), lists, repeats);
}

void vmrgsort4(InUb dst, const void* fourPointers, uint64_t lengths, uint64_t config)
{
    const auto call = CUBELAB_INTRINSIC;
    vmrgsort4(dst, fourPointers, BitsAt(config, 0, 8), lengths, lengths >> 16, lengths >> 32, lengths >> 48,
              BitsAt(config, 12, 1) != 0, BitsAt(config, 8, 4));
}

void vtranspose(InUb dst, InUb src)
{
    const auto call = CUBELAB_INTRINSIC;
    vector::TransposeSquare(At(dst), At(src));
}

void set_va_reg_sb(ub_addr8_t list, const uint64_t* eightAddresses)
{
    auto& lists = CUBELAB_CALL(__func__).Regs().intrinsics.addressLists;
    std::ranges::transform(std::span(eightAddresses, 8), lists[list % lists.size()].begin(), OnChipOffset);
}

void scatter_vnchwconv_b8(ub_addr8_t dst, ub_addr8_t src, int32_t repeats, int32_t dstRepeat, int32_t srcRepeat,
                          bool dstUpper, bool srcUpper)
{
    TransposeRows(CUBELAB_INTRINSIC, DType::Uint8, dst, src, {dstUpper, srcUpper, repeats, dstRepeat, srcRepeat});
}

void scatter_vnchwconv_b16(ub_addr8_t dst, ub_addr8_t src, int32_t repeats, int32_t dstRepeat, int32_t srcRepeat)
{
    TransposeRows(CUBELAB_INTRINSIC, DType::Uint16, dst, src, {false, false, repeats, dstRepeat, srcRepeat});
}

void scatter_vnchwconv_b32(ub_addr8_t dst, ub_addr8_t src, int32_t repeats, int32_t dstRepeat, int32_t srcRepeat)
{
    TransposeRows(CUBELAB_INTRINSIC, DType::Uint32, dst, src, {false, false, repeats, dstRepeat, srcRepeat});
}
