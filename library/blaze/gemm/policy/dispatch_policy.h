// A policy's ScheduleType selects the kernel's Params, and its SCALING the arithmetic. All share one main loop.
#pragma once

#include <cstdint>
#include <type_traits>

namespace Blaze::Gemm {

enum class Scaling : uint8_t {
    None,
    Fixpipe,  // C is scaled on its way out, as a whole or column by column
    Micro,    // A and B have an exponent for every 32 elements along K
};

template <class Schedule, Scaling SCALES = Scaling::None, uint64_t FULL_LOAD = 0, uint64_t FUSED_OP = 0>
struct Policy {
    static_assert(FUSED_OP == 0, "FUSED_OP_TYPE must be 0: fuse operations with BlockEpilogueVector");
    using ScheduleType = Schedule;
    static constexpr Scaling SCALING = SCALES;
    static constexpr uint64_t FULL_LOAD_MODE = FULL_LOAD;
};

struct KernelMmadTunable {};

/// Takes a Tiling::GemmConfig at run time.
template <Scaling SCALES = Scaling::None>
struct MatmulTunable : Policy<KernelMmadTunable, SCALES> {};

// The rest are the policies of ops-tensor, whose kernels are in blaze/ops_tensor/.

inline constexpr uint64_t NONE_FULL_LOAD_MODE = 0;
inline constexpr uint64_t A_FULL_LOAD_MODE = 1;
inline constexpr uint64_t B_FULL_LOAD_MODE = 2;
inline constexpr uint64_t ND_ALIG_1V1_FIXPIPE = 1;
inline constexpr uint64_t ND_ALIG_1V2_FIXPIPE = 2;

enum NoContiguousType : uint64_t { NON_CONTIGUOUS_TYPE_SLICE = 1, NON_CONTIGUOUS_TYPE_PERM_X1 };
enum class MatMulL0C2Out : uint8_t { ON_THE_FLY, ND_FIXPIPE_1_1, ND_FIXPIPE_1_2 };

struct KernelMmadMultiBlockBasic {};
struct KernelMmadMultiBlockAFullLoad {};
struct KernelMmadMultiBlockBFullLoad {};
struct KernelMmadMultiBlockBmmBroadcast {};
struct KernelMmadMultiBlockTBMM {};
struct KernelMixWithWeightPrologue {};
struct KernelIterBatchBroadcast {};
struct KernelMultiBlockStreamK {};
struct KernelMmadWithScaleFixpipeQuant {};
struct KernelMmadWithScaleMx {};
struct KernelGroupedMmadWithScaleMx {};
struct KernelGroupedMixWithWeightPrologue {};

template <uint64_t FULL_LOAD = 0, uint64_t FUSED_OP = 0, class Schedule = KernelMmadMultiBlockBasic,
          uint64_t NON_CONTIGUOUS = 0>
struct MatmulMultiBlockBasic : Policy<Schedule, Scaling::None, FULL_LOAD, FUSED_OP> {
    static_assert(NON_CONTIGUOUS == 0 || (NON_CONTIGUOUS == NON_CONTIGUOUS_TYPE_PERM_X1 &&
                                          std::is_same_v<Schedule, KernelMmadMultiBlockTBMM>),
                  "the only non-contiguous input is NON_CONTIGUOUS_TYPE_PERM_X1, with KernelMmadMultiBlockTBMM");
    static constexpr uint64_t NON_CONTIGUOUS_TYPE = NON_CONTIGUOUS;
};

template <uint64_t FULL_LOAD = A_FULL_LOAD_MODE, uint64_t FUSED_OP = 0>
struct MatmulMultiBlockAFullLoad : Policy<KernelMmadMultiBlockAFullLoad, Scaling::None, FULL_LOAD, FUSED_OP> {};

template <uint64_t L0C_TO_OUT = 0, uint64_t FUSED_OP = 0>
struct MatmulMultiBlockBFullLoad : Policy<KernelMmadMultiBlockBFullLoad, Scaling::None, B_FULL_LOAD_MODE, FUSED_OP> {};

template <uint64_t L0C_TO_OUT = 0, uint64_t FUSED_OP = 0>
struct MatmulMultiBlockFixpipeOpti : MatmulMultiBlockBFullLoad<L0C_TO_OUT, FUSED_OP> {};

template <bool BROADCASTS_A = false, bool BROADCASTS_B = false>
struct MatmulIterBatchBroadcast : Policy<KernelIterBatchBroadcast> {};

template <MatMulL0C2Out L0C_TO_OUT = MatMulL0C2Out::ON_THE_FLY, uint64_t FUSED_OP = 0>
struct MatmulMultiBlockWithStreamK : Policy<KernelMultiBlockStreamK, Scaling::None, 0, FUSED_OP> {};

template <uint64_t FULL_LOAD = 0, bool ATOMIC_ADD = false>
struct MatmulWithScaleFixpipeQuant : Policy<KernelMmadWithScaleFixpipeQuant, Scaling::Fixpipe, FULL_LOAD> {
    static_assert(!ATOMIC_ADD, "adding to the old C is not supported");
};

template <uint64_t FULL_LOAD = 0, bool ATOMIC_ADD = false>
struct MatmulWithScaleMx : Policy<KernelMmadWithScaleMx, Scaling::Micro, FULL_LOAD> {
    static_assert(!ATOMIC_ADD, "adding to the old C is not supported");
};

template <uint64_t FULL_LOAD = 0, bool ATOMIC_ADD = false>
struct GroupedMatmulWithScaleMx : Policy<KernelGroupedMmadWithScaleMx, Scaling::Micro, FULL_LOAD> {
    static_assert(!ATOMIC_ADD, "adding to the old C is not supported");
};

struct MatmulWithWeightQuantMx : Policy<KernelMixWithWeightPrologue, Scaling::Micro> {};
struct GroupedMatmulWithWeightQuantMx : Policy<KernelGroupedMixWithWeightPrologue, Scaling::Micro> {};

}  // namespace Blaze::Gemm
