// The cube calls of the C API in their dav-3510 forms. They take pointers where the basic API takes tensors, and call
// the same lowerings.
#pragma once

#include "sdk/cce/intrinsics.h"
#include "sdk/lower/copy.h"
#include "sdk/lower/fixpipe.h"
#include "sdk/lower/mmad.h"
#include "sdk/lower/pointer_copy.h"
#include "sdk/lower/sync.h"
#include "sdk/lower/system.h"

union asc_fill_value_config {
    uint64_t config = 0;
    struct {
        uint64_t repeat : 15, reserved1 : 1, blk_num : 15, reserved2 : 1, dst_gap : 15, reserved3 : 17;
    };
};

enum QuantMode_post { NoConv };

enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_KEEP = 4,
    NOTALLOC_CLEAN,
    NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_CLEAN = 4
};

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV

namespace cubelab::sdk {

/// A bias without a type widens as half (assumed).
template <class T>
using BiasOf = std::conditional_t<std::is_void_v<T>, half, T>;

/// `special` is disableGemv on dav-3510 and kDirectionAlign on dav-2201.
CUBELAB_API AscendC::MmadParams WithSpecialBit(AscendC::MmadParams params, bool special)
{
#if CUBELAB_3510_OR_HOST
    params.disableGemv = special;
#endif
    params.kDirectionAlign = special;
    return params;
}

}  // namespace cubelab::sdk

CUBELAB_API void asc_init() { cubelab::sdk::InitModes("asc_init"); }
CUBELAB_API int64_t asc_get_block_idx() { return cubelab::sdk::CoreIndex("asc_get_block_idx"); }
CUBELAB_API int64_t asc_get_block_num() { return cubelab::sdk::BlockCount("asc_get_block_num"); }
CUBELAB_API void asc_sync_pipe(pipe_t pipe) { cubelab::sdk::Barrier("asc_sync_pipe", pipe); }
CUBELAB_API void asc_sync() { cubelab::sdk::Barrier("asc_sync", PIPE_ALL); }
CUBELAB_API void asc_enable_hf32() { cubelab::sdk::SetHf32("asc_enable_hf32", true); }
CUBELAB_API void asc_set_fp32_mode() { cubelab::sdk::SetHf32("asc_set_fp32_mode", false); }
CUBELAB_API void asc_set_gm2l1_nz_para(uint64_t config) { cubelab::sdk::SetNzConfig("asc_set_gm2l1_nz_para", config); }

CUBELAB_API void asc_sync_notify(pipe_t from, pipe_t to, int32_t id)
{
    cubelab::sdk::SetFlag("asc_sync_notify", {cubelab::sdk::PipeOf(from), cubelab::sdk::PipeOf(to)}, id);
}

CUBELAB_API void asc_sync_wait(pipe_t from, pipe_t to, int32_t id)
{
    cubelab::sdk::WaitFlag("asc_sync_wait", {cubelab::sdk::PipeOf(from), cubelab::sdk::PipeOf(to)}, id);
}

CUBELAB_API void asc_sync_block_arrive(pipe_t pipe, int32_t id)
{
    cubelab::sdk::cross::Set("asc_sync_block_arrive", 2, pipe, id);
}

CUBELAB_API void asc_sync_block_wait(pipe_t pipe, int32_t id)
{
    cubelab::sdk::cross::Wait("asc_sync_block_wait", 2, pipe, id);
}

CUBELAB_API void asc_set_l0c_copy_prequant(uint64_t parameter)
{
    cubelab::sdk::SetQuantScalar("asc_set_l0c_copy_prequant", parameter);
}

CUBELAB_API void asc_set_l0c2gm_nz2nd(int32_t matrices, int32_t fromStride, int64_t toStride)
{
    cubelab::sdk::SetNdMatrices("asc_set_l0c2gm_nz2nd", matrices, fromStride, toStride);
}

/// The table's address counts 128 bytes (observed).
CUBELAB_API void asc_set_l0c2gm_config(uint64_t /*reluTable*/, uint64_t quantTable, bool clearsUnitFlags)
{
    cubelab::sdk::ConfigureFixpipe("asc_set_l0c2gm_config",
                                   cubelab::sdk::Pointee<uint64_t>(cubelab::Space::FixpipeBuffer, quantTable * 128),
                                   clearsUnitFlags);
}

/// In blocks. A stride runs from start to start (assumed).
CUBELAB_API void asc_copy_gm2l1(__cbuf__ void* dst, const void* src, int32_t count, int32_t blocks, uint8_t padMode,
                                int32_t fromStride, int32_t toStride)
{
    cubelab::sdk::RequireModelledForm("asc_copy_gm2l1");
    if (padMode != 0) {
        cubelab::sdk::RefuseOption("asc_copy_gm2l1", "pad_func_mode");
    }
    cubelab::sdk::copy::Blocks("asc_copy_gm2l1", cubelab::sdk::Pointee<uint8_t>(cubelab::Space::L1, dst),
                               cubelab::sdk::Pointee<uint8_t>(cubelab::Space::GM, src),
                               {count, blocks, fromStride - blocks, toStride - blocks});
}

// clang-format off
#define CUBELAB_COPY_TO_NZ(name, isColumnMajor)                                                                        \
    template <class T>                                                                                                 \
    CUBELAB_API void name(__cbuf__ T* dst, const T* src, int64_t pitchBytes, uint8_t /*cacheHint*/, int32_t rows,      \
                          int64_t columns, int64_t matrixBytes, bool smallC0)                                          \
    {                                                                                                                  \
        using cubelab::Space, cubelab::sdk::Pointee;                                                                   \
        cubelab::sdk::copy::MatricesToNz(#name, Pointee<T>(Space::L1, dst), Pointee<T>(Space::GM, src),                \
                                         {rows, columns, pitchBytes, matrixBytes, isColumnMajor, smallC0});            \
    }
// clang-format on
CUBELAB_COPY_TO_NZ(asc_copy_gm2l1_nd2nz, false)
CUBELAB_COPY_TO_NZ(asc_copy_gm2l1_dn2nz, true)
#undef CUBELAB_COPY_TO_NZ

template <class T>
CUBELAB_API void asc_set_copy_pad_val(T value)
{
    cubelab::sdk::SetCopyPadValue("asc_set_copy_pad_val", cubelab::sdk::PatternOf(value));
}

template <class T, class CacheHint>
CUBELAB_API void asc_copy_gm2ub_align(T* dst, const T* src, int32_t count, uint32_t bytes, uint8_t leftPadding,
                                      uint8_t rightPadding, bool padsWithRegister, CacheHint /*hint*/,
                                      int64_t fromStride, int64_t toStride)
{
    using cubelab::Space, cubelab::sdk::Pointee;
    cubelab::sdk::copy::RunsIn("asc_copy_gm2ub_align", Pointee<T>(Space::UB, dst), Pointee<T>(Space::GM, src),
                               {count, bytes, fromStride, toStride}, {leftPadding, rightPadding, padsWithRegister});
}

template <class T, class CacheHint>
CUBELAB_API void asc_copy_ub2gm_align(T* dst, const T* src, int32_t count, uint32_t bytes, CacheHint /*hint*/,
                                      int64_t toStride, int64_t fromStride)
{
    using cubelab::Space, cubelab::sdk::Pointee;
    cubelab::sdk::copy::RunsOut("asc_copy_ub2gm_align", Pointee<T>(Space::GM, dst), Pointee<T>(Space::UB, src),
                                {count, bytes, toStride, fromStride});
}

// Both directions give GM's stride first.
// clang-format off
#define CUBELAB_COPY_RUNS(Runs, name, T, TO, FROM, ...)                                                                \
    cubelab::sdk::copy::Runs(name, cubelab::sdk::Pointee<T>(cubelab::Space::TO, dst),                                  \
                             cubelab::sdk::Pointee<T>(cubelab::Space::FROM, src), __VA_ARGS__)
#define CUBELAB_COPY_WITH_GM(name, Runs, TO, FROM)                                                                     \
    template <class T>                                                                                                 \
    CUBELAB_API void name##_align(T* dst, const T* src, uint32_t bytes)                                                \
    {                                                                                                                  \
        cubelab::sdk::ExpectWholeBlocks(#name "_align", bytes);                                                        \
        CUBELAB_COPY_RUNS(Runs, #name "_align", T, TO, FROM, {1, bytes, bytes, bytes});                                \
    }                                                                                                                  \
    CUBELAB_API void name(void* dst, const void* src, uint32_t bytes)                                                  \
    {                                                                                                                  \
        cubelab::sdk::ExpectWholeBlocks(#name, bytes);                                                                 \
        CUBELAB_COPY_RUNS(Runs, #name, uint8_t, TO, FROM, {1, bytes, bytes, bytes});                                   \
    }                                                                                                                  \
    CUBELAB_API void name(void* dst, const void* src, int32_t count, int64_t bytes, int64_t gmStride,                  \
                          int64_t ubStride)                                                                            \
    {                                                                                                                  \
        CUBELAB_COPY_RUNS(Runs, #name, uint8_t, TO, FROM, {count, bytes, gmStride, ubStride, true});                   \
    }
// clang-format on
CUBELAB_COPY_WITH_GM(asc_copy_gm2ub, RunsIn, UB, GM)
CUBELAB_COPY_WITH_GM(asc_copy_ub2gm, RunsOut, GM, UB)
#undef CUBELAB_COPY_WITH_GM
#undef CUBELAB_COPY_RUNS

// Of so many bytes, or with the fields of DataCopyParams.
#define CUBELAB_COPY_FROM_UB(name, qualifier, SPACE)                                                            \
    CUBELAB_API void name(qualifier void* dst, const void* src, int32_t count, int32_t blocks, int32_t fromGap, \
                          int32_t toGap)                                                                        \
    {                                                                                                           \
        cubelab::sdk::copy::Blocks(#name, cubelab::sdk::Pointee<uint8_t>(cubelab::Space::SPACE, dst),           \
                                   cubelab::sdk::Pointee<uint8_t>(cubelab::Space::UB, src),                     \
                                   {count, blocks, fromGap, toGap});                                            \
    }                                                                                                           \
    CUBELAB_API void name(qualifier void* dst, const void* src, int32_t bytes)                                  \
    {                                                                                                           \
        cubelab::sdk::ExpectWholeBlocks(#name, bytes);                                                          \
        name(dst, src, 1, bytes / cubelab::BLOCK_BYTES, 0, 0);                                                  \
    }
CUBELAB_COPY_FROM_UB(asc_copy_ub2l1, __cbuf__, L1)
CUBELAB_COPY_FROM_UB(asc_copy_ub2ub, , UB)
#undef CUBELAB_COPY_FROM_UB

/// The length and the gap in the table count 64 bytes, and the gap in L1 blocks.
CUBELAB_API void asc_copy_l12fb(__fbuf__ void* dst, const __cbuf__ void* src, int32_t count, int32_t length,
                                int32_t fromGap, int32_t toGap)
{
    constexpr int64_t UNIT = 64;
    cubelab::sdk::RequireModelledForm("asc_copy_l12fb");
    for (int64_t run = 0; run < count; ++run) {
        cubelab::sdk::copy::Contiguous(
            "asc_copy_l12fb",
            cubelab::sdk::Pointee<uint64_t>(cubelab::Space::FixpipeBuffer, dst) + run * (length + toGap) * UNIT,
            cubelab::sdk::Pointee<uint64_t>(cubelab::Space::L1, src) +
                run * (length * UNIT + fromGap * cubelab::BLOCK_BYTES),
            length * UNIT);
    }
}

CUBELAB_API void asc_copy_l12fb(__fbuf__ void* dst, const __cbuf__ void* src, uint32_t bytes)
{
    cubelab::sdk::copy::Contiguous("asc_copy_l12fb",
                                   cubelab::sdk::Pointee<uint64_t>(cubelab::Space::FixpipeBuffer, dst),
                                   cubelab::sdk::Pointee<uint64_t>(cubelab::Space::L1, src), bytes);
}

template <class T, class Value>
CUBELAB_API void asc_fill_l1(__cbuf__ T* dst, Value value, const asc_fill_value_config& config)
{
    cubelab::sdk::FillL1("asc_fill_l1", dst, config.config, value);
}

template <class T>
CUBELAB_API void asc_copy_l12bt(uint64_t dst, __cbuf__ T* src, uint32_t bytes)
{
    cubelab::sdk::ExpectWholeBlocks("asc_copy_l12bt", bytes);
    using Bias = cubelab::sdk::BiasOf<T>;
    cubelab::sdk::copy::Contiguous("asc_copy_l12bt", cubelab::sdk::Pointee<Bias>(cubelab::Space::BiasTable, dst),
                                   cubelab::sdk::Pointee<Bias>(cubelab::Space::L1, src), bytes);
}

template <class T>
CUBELAB_API void asc_copy_l12bt(uint64_t dst, __cbuf__ T* src, bool widens, int32_t count, int32_t blocks,
                                int32_t fromGap, int32_t toGap)
{
    cubelab::sdk::RequireModelledForm("asc_copy_l12bt");
    using Bias = cubelab::sdk::BiasOf<T>;
    cubelab::sdk::copy::Blocks("asc_copy_l12bt",
                               widens ? cubelab::sdk::Pointee<float>(cubelab::Space::BiasTable, dst)
                                      : cubelab::sdk::Pointee<Bias>(cubelab::Space::BiasTable, dst),
                               cubelab::sdk::Pointee<Bias>(cubelab::Space::L1, src), {count, blocks, fromGap, toGap});
}

CUBELAB_POINTER_LOAD(asc_copy_l12l0a, __ca__, L0A, false, int32_t toStride)
CUBELAB_POINTER_LOAD(asc_copy_l12l0b, __cb__, L0B, false, int32_t toStride)
CUBELAB_POINTER_LOAD(asc_copy_l12l0a_transpose, __ca__, L0A, true, int32_t toStride)
CUBELAB_POINTER_LOAD(asc_copy_l12l0b_transpose, __cb__, L0B, true, int32_t toStride)
CUBELAB_SCALE_LOAD(asc_copy_l12l0a_mx, L0A)
CUBELAB_SCALE_LOAD(asc_copy_l12l0b_mx, L0B)

template <class T>
CUBELAB_API void asc_copy_l12l0b_trans(__cb__ T* dst, __cbuf__ T* src, int32_t first, int32_t count, int32_t fromStride,
                                       int32_t toGap, int32_t toPartGap, int32_t fromPartGap)
{
    cubelab::sdk::cube::Load(
        "asc_copy_l12l0b_trans", cubelab::sdk::Pointee<T>(cubelab::Space::L0B, dst),
        cubelab::sdk::Pointee<T>(cubelab::Space::L1, src),
        AscendC::LoadData2dTransposeParamsV2(first, count, fromStride, toGap, toPartGap, fromPartGap));
}

// clang-format off
#define CUBELAB_MMAD(name, scaled)                                                                                     \
    template <class C, class A, class B>                                                                               \
    CUBELAB_API void name(__cc__ C* c, __ca__ A* a, __cb__ B* b, int32_t m, int32_t k, int32_t n, uint8_t unitFlag,    \
                          bool special, bool fromBiasTable, bool fromZero)                                             \
    {                                                                                                                  \
        using cubelab::Space, cubelab::sdk::Pointee;                                                                   \
        cubelab::sdk::cube::Mmad(#name, Pointee<C>(Space::L0C, c), Pointee<A>(Space::L0A, a),                          \
            Pointee<B>(Space::L0B, b), nullptr,                                                                        \
            cubelab::sdk::WithSpecialBit({m, n, k, unitFlag, fromBiasTable, fromZero}, special), scaled);              \
    }
// clang-format on
CUBELAB_MMAD(asc_mmad, false)
CUBELAB_MMAD(asc_mmad_mx, true)
#undef CUBELAB_MMAD

template <class T, class U>
CUBELAB_API void asc_copy_l0c2gm(T* dst, __cc__ U* src, int32_t columns, int32_t rows, int64_t toStride,
                                 int32_t fromStride, uint8_t /*cacheHint*/, uint8_t clipRelu, uint8_t unitFlag,
                                 uint64_t quantMode, uint8_t relu, bool splitsChannels, bool toNd, uint64_t quantPost,
                                 uint8_t reluPost, bool clipReluPost, uint8_t elementwise, bool elementwiseAntiquant,
                                 bool padsC0, bool broadcasts, bool toDn)
{
    cubelab::sdk::RequireModelledForm("asc_copy_l0c2gm");
    if (quantPost != 0 || reluPost != 0 || clipReluPost || elementwiseAntiquant || padsC0 || broadcasts || toDn) {
        cubelab::sdk::RefuseOption("asc_copy_l0c2gm", toDn ? "nz2dn_en" : "a post-processing stage");
    }
    AscendC::DataCopyCO12DstParams params(
        columns, rows, toNd ? toStride : cubelab::sdk::ByteOffset<T>(toStride) / cubelab::BLOCK_BYTES, fromStride,
        static_cast<QuantMode_t>(quantMode), relu, splitsChannels, toNd);
    params.unitFlag = unitFlag;
    params.clipReluPre = clipRelu;
    params.eltWiseOp = elementwise;
    cubelab::sdk::cube::Fixpipe("asc_copy_l0c2gm", cubelab::sdk::Pointee<T>(cubelab::Space::GM, dst),
                                cubelab::sdk::Pointee<U>(cubelab::Space::L0C, src), params);
}
