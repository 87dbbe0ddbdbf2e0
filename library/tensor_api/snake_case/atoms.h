// asc::te for copies and multiplications. Its traits and parameters convert to those of AscendC::Te.
#pragma once

#include "tensor_api/atom/copy_operations.h"
#include "tensor_api/atom/mmad.h"
#include "tensor_api/snake_case/tensors.h"

// NOLINTBEGIN(readability-identifier-naming)
namespace asc::te {

enum class round_mode : uint8_t { default_round, hybrid };
enum class dual_dst_mode : uint8_t { disable, split_m, split_n };
enum class unit_flag_mode : uint8_t { disable = 0, enable_keep = 2, enable_update = 3 };
enum class mmad_type : uint8_t { normal, mx };

struct l0c_to_ub_trait {
    TE_INLINE constexpr l0c_to_ub_trait(te::round_mode rounding = {}, bool relu = false, bool split = false,
                                        dual_dst_mode dual = {})
        : round_mode(rounding), enable_relu(relu), enable_channel_split(split), dual_dst_ctl(dual)
    {
    }

    TE_INLINE constexpr operator camel::FixpipeTrait() const
    {
        return {static_cast<camel::RoundMode>(round_mode), enable_relu, enable_channel_split,
                static_cast<camel::DualDstMode>(dual_dst_ctl)};
    }

    te::round_mode round_mode;
    bool enable_relu;
    bool enable_channel_split;
    dual_dst_mode dual_dst_ctl;
};

struct l0c_to_ub_params {
    TE_INLINE constexpr l0c_to_ub_params(unit_flag_mode flag = {}, uint8_t subBlock = 0)
        : unit_flag(flag), sub_block_id(subBlock)
    {
    }

    TE_INLINE constexpr operator camel::FixpipeParams() const
    {
        return {static_cast<int>(unit_flag), sub_block_id != 0};
    }

    unit_flag_mode unit_flag;
    uint8_t sub_block_id;
};

using l0c_to_gm_trait = l0c_to_ub_trait;
using l0c_to_l1_trait = l0c_to_ub_trait;
using l0c_to_gm_params = l0c_to_ub_params;
using l0c_to_l1_params = l0c_to_ub_params;

struct mmad_trait {
    TE_INLINE constexpr mmad_trait(int32_t offset = 0, bool alignsK = false, bool fromBiasTable = false,
                                   bool noGemv = true, te::mmad_type type = {})
        : fm_offset(offset),
          k_direction_align(alignsK),
          init_with_btbuf(fromBiasTable),
          disable_gemv(noGemv),
          mmad_type(type)
    {
    }

    TE_INLINE constexpr operator camel::MmadTrait() const
    {
        return {fm_offset, k_direction_align, init_with_btbuf, disable_gemv, static_cast<camel::MmadType>(mmad_type)};
    }

    int32_t fm_offset;
    bool k_direction_align;
    bool init_with_btbuf;
    bool disable_gemv;
    te::mmad_type mmad_type;
};

struct mmad_params {
    TE_INLINE constexpr mmad_params() = default;
    TE_INLINE constexpr mmad_params(uint16_t rows, uint16_t columns, uint16_t depth, unit_flag_mode flag, bool fromZero)
        : m(rows), n(columns), k(depth), unit_flag(flag), init_with_zero(fromZero)
    {
    }

    TE_INLINE constexpr operator camel::MmadParams() const
    {
        return {m, n, k, static_cast<uint8_t>(unit_flag), init_with_zero};
    }

    uint16_t m = 0;
    uint16_t n = 0;
    uint16_t k = 0;
    unit_flag_mode unit_flag = unit_flag_mode::disable;
    bool init_with_zero = false;
};

template <class Trait>
struct default_trait_of {
    using trait_type = Trait;
    static constexpr const trait_type value = {};
};

using mmad_trait_default = default_trait_of<mmad_trait>;
using mmad_operation = camel::MmadOperation;

// clang-format off
#define TE_OUTPUT_ROUTE(route, Operation)                                                                              \
    using copy_##route = camel::Operation;                                                                             \
    using route##_trait_default = default_trait_of<route##_trait>
#define TE_ROUTE(route, Operation)                                                                                     \
    using route##_trait = camel::Operation::DefaultTrait::TraitType;                                                   \
    TE_OUTPUT_ROUTE(route, Operation)
TE_ROUTE(gm_to_l1, CopyGM2L1);
TE_ROUTE(gm_to_ub, CopyGM2UB);
TE_ROUTE(ub_to_gm, CopyUB2GM);
TE_ROUTE(ub_to_ub, CopyUB2UB);
TE_ROUTE(ub_to_l1, CopyUB2L1);
TE_ROUTE(l1_to_ub, CopyL12UB);
TE_ROUTE(l1_to_l0a, CopyL12L0A);
TE_ROUTE(l1_to_l0b, CopyL12L0B);
TE_ROUTE(l1_to_l0scalea, CopyL12L0ScaleA);
TE_ROUTE(l1_to_l0scaleb, CopyL12L0ScaleB);
TE_ROUTE(l1_to_biastable, CopyL12BT);
TE_ROUTE(l1_to_fixbuf, CopyL12FB);
TE_OUTPUT_ROUTE(l0c_to_gm, CopyL0C2GM);
TE_OUTPUT_ROUTE(l0c_to_ub, CopyL0C2UB);
TE_OUTPUT_ROUTE(l0c_to_l1, CopyL0C2L1);
#undef TE_ROUTE
#undef TE_OUTPUT_ROUTE

template <class... Parts> struct copy_traits : camel::CopyTraits<Parts...> {};
template <class... Parts> struct mmad_traits : camel::MmadTraits<Parts...> {};
template <class Traits> using copy_atom = camel::CopyAtom<Traits>;
template <class Traits> using mmad_atom = camel::MmadAtom<Traits>;
// clang-format on

template <class... Parts>
TE_INLINE constexpr copy_atom<copy_traits<Parts...>> make_copy(const Parts&... /*operationAndTrait*/)
{
    return {};
}

template <class... Parts>
TE_INLINE constexpr mmad_atom<mmad_traits<Parts...>> make_mmad(const Parts&... /*operationAndTrait*/)
{
    return {};
}

template <class... Operands>
TE_INLINE void copy(const Operands&... operands)
{
    camel::Copy(operands...);
}

template <class... Operands>
TE_INLINE void mmad(const Operands&... operands)
{
    camel::Mmad(operands...);
}

}  // namespace asc::te
// NOLINTEND(readability-identifier-naming)
