#include "sdk/cce/c_api/vector.h"

#include "sdk/cce/c_api/definition.h"
#include "sdk/cce/system.h"
#include "sdk/lower/vector/lowerings.h"

using namespace cubelab;
using namespace cubelab::cce;

namespace {

/// While it lives, vector instructions work on the first `count` elements. As on the card, the count then stays in the
/// mask register.
class CountedCall : public IntrinsicCall {
public:
    [[gnu::noinline]] CountedCall(CallSite site, uint32_t count) : IntrinsicCall(site)
    {
        set_mask_count();
        set_vector_mask(0, count);
    }
    [[gnu::noinline]] ~CountedCall() { set_mask_norm(); }
};

/// The blocks that a repeat takes of `operand`. Those of the wider type number 8.
int32_t Packed(DType operand, DType other) { return 8 * Bits(operand) / std::max(Bits(operand), Bits(other)); }

/// The intrinsic for these types, from `same` and those that narrow.
template <class... Rest>
void Rectify(Binary<>* same, const std::array<Binary<bool>*, 3>& narrowing, InUb dst, InUb a, Rest... rest)
{
    const int index = a.type == DType::Fp32 ? 0 : a.type == DType::Fp16 ? 1 : 2;
    dst.type == a.type ? same(dst, a, rest...) : narrowing[index](dst, a, rest..., false);
}

// What the C API has beyond the intrinsics' own shapes.

void AddRelu(auto... arguments)
{
    Rectify(vaddrelu, {vaddreluconv_f322f16, vaddreluconv_f162s8, vaddreluconv_s162s8}, arguments...);
}

void SubRelu(auto... arguments)
{
    Rectify(vsubrelu, {vsubreluconv_f322f16, vsubreluconv_f162s8, vsubreluconv_s162s8}, arguments...);
}

void SubtractScalar(InUb dst, InUb src, Number scalar, auto... rest)
{
    scalar.pattern = sdk::RepeatLowBits(Negated(PatternAs(scalar, src.type), src.type), Bits(src.type));
    scalar.type = src.type;
    vadds(dst, src, scalar, rest...);
}

template <class T>
void ReadExtreme(T& value, uint32_t& index)
{
    const uint64_t word = sdk::vector::ReadResult(__func__, sdk::vector::Result::Extreme, 8 * sizeof(T));
    std::memcpy(&value, &word, sizeof value);
    index = word >> 32;
}

void ShiftRight(auto... arguments) { vshr(arguments..., false); }
void ShiftRightRounded(auto... arguments) { vshr(arguments..., true); }

}  // namespace

// clang-format off
#define CUBELAB_UNPACK(...) __VA_ARGS__
/// The last arguments make the form in repeats do the work of the form with a count.
#define CUBELAB_COUNTED(name, parameters, arguments, ...)                                                              \
    void name(InUb dst, CUBELAB_UNPACK parameters, uint32_t count)                                                     \
    {                                                                                                                  \
        const CountedCall call(CUBELAB_SITE, count);                                                                   \
        name(dst, CUBELAB_UNPACK arguments, __VA_ARGS__);                                                              \
    }                                                                                                                  \
    CUBELAB_DEFINE(name##_sync, (InUb dst, CUBELAB_UNPACK parameters, uint32_t count),                                 \
                   name(dst, CUBELAB_UNPACK arguments, count); pipe_barrier(PIPE_ALL))

#define CUBELAB_ONE_SOURCE(intrinsic, name, from, to)                                                                  \
    CUBELAB_DEFINE(name,                                                                                               \
                   (InUb dst, InUb src, int32_t repeats, int32_t dstBlock, int32_t srcBlock, int32_t dstRepeat,        \
                    int32_t srcRepeat),                                                                                \
                   intrinsic(dst, src, repeats, dstBlock, srcBlock, dstRepeat, srcRepeat))                             \
    CUBELAB_COUNTED(name, (InUb src), (src), 1, 1, 1, Packed(to, from), Packed(from, to))
#define CUBELAB_TWO_SOURCES(DEFINE, intrinsic, name)                                                                   \
    DEFINE(name,                                                                                                       \
           (InUb dst, InUb a, InUb b, int32_t repeats, int32_t dstBlock, int32_t aBlock, int32_t bBlock,               \
            int32_t dstRepeat, int32_t aRepeat, int32_t bRepeat),                                                      \
           intrinsic(dst, a, b, repeats, dstBlock, aBlock, bBlock, dstRepeat, aRepeat, bRepeat))
#define CUBELAB_SOURCE_AND_SCALAR(DEFINE, intrinsic, name)                                                             \
    DEFINE(name,                                                                                                       \
           (InUb dst, InUb src, Number scalar, int32_t repeats, int32_t dstBlock, int32_t srcBlock, int32_t dstRepeat, \
            int32_t srcRepeat),                                                                                        \
           intrinsic(dst, src, scalar, repeats, dstBlock, srcBlock, dstRepeat, srcRepeat))

#define CUBELAB_UNARY(intrinsic, name, Row) CUBELAB_ONE_SOURCE(intrinsic, name, src.type, src.type)
#define CUBELAB_CONVERSION(intrinsic, name, FROM, TO, ROUNDING) CUBELAB_ONE_SOURCE(intrinsic, name, DType::FROM, DType::TO)
#define CUBELAB_BINARY(intrinsic, name, Row)                                                                           \
    CUBELAB_TWO_SOURCES(CUBELAB_DEFINE, intrinsic, name)                                                               \
    CUBELAB_COUNTED(name, (InUb a, InUb b), (a, b), 1, 1, 1, 1, Packed(dst.type, a.type), Packed(a.type, dst.type),    \
                    Packed(a.type, dst.type))
#define CUBELAB_WITH_SCALAR(intrinsic, name, Row)                                                                      \
    CUBELAB_SOURCE_AND_SCALAR(CUBELAB_DEFINE, intrinsic, name)                                                         \
    CUBELAB_COUNTED(name, (InUb src, Number scalar), (src, scalar), 1, 1, 1, Packed(dst.type, src.type),               \
                    Packed(src.type, dst.type))
#define CUBELAB_COMPARISON(relation, MODE)                                                                             \
    CUBELAB_DEFINE_WITH_SYNC(asc_##relation,                                                                           \
                             (InUb a, InUb b, int32_t repeats, int32_t dstBlock, int32_t aBlock, int32_t bBlock,       \
                              int32_t dstRepeat, int32_t aRepeat, int32_t bRepeat),                                    \
                             vcmp_##relation(a, b, repeats, dstBlock, aBlock, bBlock, dstRepeat, aRepeat, bRepeat))    \
    CUBELAB_TWO_SOURCES(CUBELAB_DEFINE_WITH_SYNC, vcmpv_##relation, asc_##relation)                                    \
    CUBELAB_SOURCE_AND_SCALAR(CUBELAB_DEFINE_WITH_SYNC, vcmpvs_##relation, asc_##relation##_scalar)

CUBELAB_UNARY(vcopy, asc_copy, )
CUBELAB_UNARY(vconv_deqs162b8h, asc_deq_int162b8_h, )
CUBELAB_UNARY(vconv_deqs162b8l, asc_deq_int162b8_l, )
CUBELAB_UNARY(vconv_vdeqs162b8h, asc_vdeq_int162b8_h, )
CUBELAB_UNARY(vconv_vdeqs162b8l, asc_vdeq_int162b8_l, )
CUBELAB_BINARY(vsel, asc_select, )
CUBELAB_BINARY(AddRelu, asc_add_relu, )
CUBELAB_BINARY(SubRelu, asc_sub_relu, )
CUBELAB_WITH_SCALAR(SubtractScalar, asc_sub_scalar, )
CUBELAB_WITH_SCALAR(ShiftRight, asc_shiftright, )
CUBELAB_WITH_SCALAR(ShiftRightRounded, asc_shiftright_round, )
#include "sdk/cce/vector_list.h"

#define CUBELAB_REDUCTION(name, intrinsic, ...)                                                                        \
    CUBELAB_DEFINE(name, (InUb dst, InUb src, int32_t repeats, int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat), \
                   intrinsic(dst, src, repeats, dstRepeat, srcBlock, srcRepeat __VA_OPT__(, ) __VA_ARGS__))            \
    CUBELAB_COUNTED(name, (InUb src), (src), 1, 1, 1, 8)
#define CUBELAB_EXTREMES(name, intrinsic)                                                                              \
    CUBELAB_REDUCTION(name##_value_index, intrinsic, VALUE_INDEX)                                                      \
    CUBELAB_REDUCTION(name##_index_value, intrinsic, INDEX_VALUE)                                                      \
    CUBELAB_REDUCTION(name##_only_value, intrinsic, ONLY_VALUE)                                                        \
    CUBELAB_REDUCTION(name##_only_index, intrinsic, ONLY_INDEX)
CUBELAB_REDUCTION(asc_pair_reduce_sum, vcpadd)
CUBELAB_REDUCTION(asc_datablock_reduce_sum, vcgadd)
CUBELAB_REDUCTION(asc_datablock_reduce_max, vcgmax)
CUBELAB_REDUCTION(asc_datablock_reduce_min, vcgmin)
CUBELAB_REDUCTION(asc_repeat_reduce_sum, vcadd)
CUBELAB_EXTREMES(asc_repeat_reduce_max, vcmax)
CUBELAB_EXTREMES(asc_repeat_reduce_min, vcmin)

CUBELAB_DEFINE(asc_duplicate, (InUb dst, Number value, int32_t repeats, int32_t dstBlock, int32_t dstRepeat),
               vector_dup(dst, value, repeats, dstBlock, 1, dstRepeat, 0))
CUBELAB_COUNTED(asc_duplicate, (Number value), (value), 1, 1, 8)
CUBELAB_DEFINE(asc_gather, (InUb dst, InUb table, InUb offsets, int32_t dstRepeat, int32_t repeats),
               vgather(dst, offsets, table.address, dstRepeat, repeats))
CUBELAB_COUNTED(asc_gather, (InUb table, InUb offsets), (table, offsets), 8, 1)
CUBELAB_DEFINE_WITH_SYNC(asc_gather_datablock,
                         (InUb dst, InUb table, InUb offsets, int32_t dstRepeat, int32_t dstBlock, int32_t repeats),
                         vgatherb(dst, offsets, table.address, dstRepeat, dstBlock, repeats))
CUBELAB_DEFINE_WITH_SYNC(asc_brcb, (InUb dst, InUb src, int32_t dstBlock, int32_t dstRepeat, int32_t repeats),
                         vbrcb(dst, src, dstBlock, dstRepeat, repeats))
CUBELAB_DEFINE(asc_reduce,
               (InUb dst, InUb src, InUb bits, int32_t repeats, int32_t srcBlock, int32_t pattern, int32_t srcRepeat,
                int32_t bitsRepeat),
               vreducev2(dst, src, bits, repeats, srcBlock, pattern, srcRepeat, bitsRepeat))
CUBELAB_COUNTED(asc_reduce, (InUb src, InUb bits), (src, bits), 1, 1, 0, 8, 8)
CUBELAB_DEFINE_WITH_SYNC(asc_bitsort, (InUb dst, InUb keys, InUb tags, int32_t repeats), vbitsort(dst, keys, tags, repeats))
CUBELAB_DEFINE_WITH_SYNC(asc_mrgsort4,
                         (InUb dst, const void* fourPointers, int32_t repeats, uint16_t first, uint16_t second,
                          uint16_t third, uint16_t fourth, bool suspends, int32_t validBits),
                         vmrgsort4(dst, fourPointers, repeats, first, second, third, fourth, suspends, validBits))

CUBELAB_DEFINE(asc_set_deq_scale, (half scale), set_deqscale(scale))
CUBELAB_DEFINE(asc_set_deq_scale, (float scale, int16_t offset, bool isSigned),
               sdk::vector::SetRequantisation(scale, offset, isSigned))
CUBELAB_DEFINE(asc_set_deq_scale, (InUb table, const float* scales, const int16_t* offsets, const bool* areSigned),
               sdk::vector::SetRequantisationTable(At(table), {scales, offsets, areSigned}))
CUBELAB_DEFINE(asc_set_cmp_mask, (InUb from), set_cmpmask(from))
CUBELAB_DEFINE(asc_get_cmp_mask, (InUb to), get_cmpmask(to))
CUBELAB_READ(int64_t, asc_get_rsvd_count, (), get_rsvd_cnt())
CUBELAB_READ(int64_t, asc_get_acc_val, (), get_acc_val())
CUBELAB_DEFINE(asc_get_vms4_sr, (uint16_t* fourCounts),
               const int64_t counts = get_vms4_sr(); std::memcpy(fourCounts, &counts, sizeof counts))
CUBELAB_DEFINE(asc_get_reduce_max_cnt, (half& value, uint32_t& index), ReadExtreme(value, index))
CUBELAB_DEFINE(asc_get_reduce_max_cnt, (float& value, uint32_t& index), ReadExtreme(value, index))
CUBELAB_DEFINE(asc_get_reduce_min_cnt, (half& value, uint32_t& index), ReadExtreme(value, index))
CUBELAB_DEFINE(asc_get_reduce_min_cnt, (float& value, uint32_t& index), ReadExtreme(value, index))

CUBELAB_DEFINE_WITH_SYNC(asc_transpose, (InUb dst, InUb src), vtranspose(dst, src))
#define CUBELAB_ROWS ub_addr8_t dst, ub_addr8_t src, int32_t repeats, int32_t dstRepeat, int32_t srcRepeat
CUBELAB_DEFINE_WITH_SYNC(asc_transto5hd_b8, (CUBELAB_ROWS, bool dstUpper, bool srcUpper),
                         scatter_vnchwconv_b8(dst, src, repeats, dstRepeat, srcRepeat, dstUpper, srcUpper))
CUBELAB_DEFINE_WITH_SYNC(asc_transto5hd_b16, (CUBELAB_ROWS), scatter_vnchwconv_b16(dst, src, repeats, dstRepeat, srcRepeat))
CUBELAB_DEFINE_WITH_SYNC(asc_transto5hd_b32, (CUBELAB_ROWS), scatter_vnchwconv_b32(dst, src, repeats, dstRepeat, srcRepeat))
CUBELAB_DEFINE(asc_set_va_reg, (ub_addr8_t list, const void* eightPointers),
               uint64_t addresses[8]; std::memcpy(addresses, eightPointers, sizeof addresses);
               set_va_reg_sb(list, addresses))
// clang-format on
