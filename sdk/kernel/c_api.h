// The cube calls of the C API in their dav-3510 forms. They take pointers where the basic API takes tensors, and lower
// in the same way.
#pragma once

#include "sdk/kernel/copy.h"
#include "sdk/kernel/fixpipe.h"
#include "sdk/kernel/intrinsics.h"
#include "sdk/kernel/mmad.h"
#include "sdk/kernel/sync.h"
#include "sdk/kernel/system.h"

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

/// The register in which four fields of 16 bits describe the destination of the next conversions to NZ.
CUBELAB_LOWERING uint64_t NzConfig();
CUBELAB_LOWERING void SetNzConfig(uint64_t config);
CUBELAB_LOWERING void RefuseOption(const char* api, const char* option);
/// For the calls whose dav-2201 forms take other arguments, or the same ones in other units.
CUBELAB_LOWERING void RequireModelledForm(const char* api);
CUBELAB_LOWERING void ExpectWholeBlocks(const char* api, int64_t bytes);
CUBELAB_LOWERING int64_t ShortField(const char* api, const char* name, int64_t value);
/// The blocks between runs of `bytes`, each padded to whole blocks, whose starts are `stride` bytes apart.
CUBELAB_LOWERING int64_t GapInUb(const char* api, int64_t count, int64_t bytes, int64_t stride);
/// Clears the register. False if it was not set.
CUBELAB_LOWERING bool TakeCopyPadValue(uint64_t& pattern);

/// A bias without a type widens as half (assumed).
template <class T>
using BiasOf = std::conditional_t<std::is_void_v<T>, half, T>;

/// The source's strides are in bytes.
template <class T>
CUBELAB_API void PointersToNz(__cbuf__ T* to, const T* from, int64_t pitch, int32_t rows, int64_t columns,
                              int64_t matrixStride, bool smallC0, bool columnMajor)
{
    const char* api = columnMajor ? "asc_copy_gm2l1_dn2nz" : "asc_copy_gm2l1_nd2nz";
    RequireModelledForm(api);
    // With more columns the card ignores the option (documented).
    if (smallC0 && columns <= 4) {
        RefuseOption(api, "the small C0 mode");
    }
    constexpr int64_t SIZE = sizeof(T);
    const uint64_t config = NzConfig();
    const auto field = [config](int index) { return static_cast<uint16_t>(config >> 16 * index); };
    copy::ToNz(
        Pointee<T>(Space::L1, to), Pointee<T>(Space::GM, from),
        {field(0), rows, columns, matrixStride / SIZE, pitch / SIZE, field(2), field(1), field(3) * BLOCK_BYTES / SIZE},
        columnMajor);
}

}  // namespace cubelab::sdk

CUBELAB_API void asc_init() { AscendC::InitSocState(); }
CUBELAB_API int64_t asc_get_block_idx() { return AscendC::GetBlockIdx(); }
CUBELAB_API int64_t asc_get_block_num() { return AscendC::GetBlockNum(); }
CUBELAB_API void asc_sync_notify(pipe_t from, pipe_t to, int32_t id) { set_flag(from, to, id); }
CUBELAB_API void asc_sync_wait(pipe_t from, pipe_t to, int32_t id) { wait_flag(from, to, id); }
CUBELAB_API void asc_sync_pipe(pipe_t pipe) { pipe_barrier(pipe); }
CUBELAB_API void asc_sync() { pipe_barrier(PIPE_ALL); }
CUBELAB_API void asc_sync_block_arrive(pipe_t pipe, int32_t id) { cubelab::sdk::cross::Set(2, pipe, id); }
CUBELAB_API void asc_sync_block_wait(pipe_t pipe, int32_t id) { cubelab::sdk::cross::Wait(2, pipe, id); }
CUBELAB_API void asc_enable_hf32() { AscendC::SetHF32Mode(true); }
CUBELAB_API void asc_set_fp32_mode() { AscendC::SetHF32Mode(false); }
CUBELAB_API void asc_set_gm2l1_nz_para(uint64_t config) { cubelab::sdk::SetNzConfig(config); }
CUBELAB_API void asc_set_l0c_copy_prequant(uint64_t parameter) { AscendC::SetFixpipePreQuantFlag(parameter); }
CUBELAB_API void asc_set_l0c2gm_nz2nd(int32_t matrices, int32_t fromStride, int64_t toStride)
{
    AscendC::SetFixpipeNz2ndFlag(matrices, fromStride, toStride);
}

/// The table's address counts 128 bytes (observed).
CUBELAB_API void asc_set_l0c2gm_config(uint64_t /*reluTable*/, uint64_t quantTable, bool clearsUnitFlags)
{
    cubelab::sdk::ConfigureFixpipe(cubelab::sdk::Pointee<uint64_t>(cubelab::Space::FixpipeBuffer, quantTable * 128),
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
    cubelab::sdk::copy::Blocks(cubelab::sdk::Pointee<uint8_t>(cubelab::Space::L1, dst),
                               cubelab::sdk::Pointee<uint8_t>(cubelab::Space::GM, src),
                               {count, blocks, fromStride - blocks, toStride - blocks});
}

template <class T>
CUBELAB_API void asc_copy_gm2l1_nd2nz(__cbuf__ T* dst, const T* src, int64_t pitchBytes, uint8_t /*cacheHint*/,
                                      int32_t rows, int64_t columns, int64_t matrixBytes, bool smallC0)
{
    cubelab::sdk::PointersToNz<T>(dst, src, pitchBytes, rows, columns, matrixBytes, smallC0, false);
}

template <class T>
CUBELAB_API void asc_copy_gm2l1_dn2nz(__cbuf__ T* dst, const T* src, int64_t pitchBytes, uint8_t /*cacheHint*/,
                                      int32_t rows, int64_t columns, int64_t matrixBytes, bool smallC0)
{
    cubelab::sdk::PointersToNz<T>(dst, src, pitchBytes, rows, columns, matrixBytes, smallC0, true);
}

template <class T>
CUBELAB_API void asc_set_copy_pad_val(T value)
{
    AscendC::SetPadValue(value);
}

/// Lengths and strides are in bytes. Runs that follow each other without a gap are not padded apart. Padding is what
/// asc_set_copy_pad_val gave, or the first element.
template <class T, class CacheHint>
CUBELAB_API void asc_copy_gm2ub_align(T* dst, const T* src, int32_t count, uint32_t bytes, uint8_t leftPadding,
                                      uint8_t rightPadding, bool padsWithRegister, CacheHint /*hint*/,
                                      int64_t fromStride, int64_t toStride)
{
    const bool compact = count > 1 && toStride == bytes;
    const int64_t gap = cubelab::sdk::GapInUb("asc_copy_gm2ub", compact ? 1 : count,
                                              bytes + (leftPadding + rightPadding) * sizeof(T), toStride);
    AscendC::DataCopyPadParams pad;
    pad.leftPadding = leftPadding;
    pad.rightPadding = rightPadding;
    // DataCopyPad uses the register whenever it is set.
    uint64_t padValue = 0;
    const bool isTaken = !padsWithRegister && cubelab::sdk::TakeCopyPadValue(padValue);
    cubelab::sdk::copy::PadIn(cubelab::sdk::Pointee<T>(cubelab::Space::UB, dst),
                              cubelab::sdk::Pointee<T>(cubelab::Space::GM, src),
                              {count, bytes, fromStride - bytes, gap, 0}, pad,
                              compact ? AscendC::PaddingMode::Compact : AscendC::PaddingMode::Normal);
    if (isTaken) {
        cubelab::sdk::SetCopyPadValue(padValue);
    }
}

template <class T, class CacheHint>
CUBELAB_API void asc_copy_ub2gm_align(T* dst, const T* src, int32_t count, uint32_t bytes, CacheHint /*hint*/,
                                      int64_t toStride, int64_t fromStride)
{
    const bool compact = fromStride == bytes;
    const int64_t gap = cubelab::sdk::GapInUb("asc_copy_ub2gm", compact ? 1 : count, bytes, fromStride);
    cubelab::sdk::copy::PadOut(cubelab::sdk::Pointee<T>(cubelab::Space::GM, dst),
                               cubelab::sdk::Pointee<T>(cubelab::Space::UB, src),
                               {count, bytes, gap, toStride - bytes, 0},
                               compact ? AscendC::PaddingMode::Compact : AscendC::PaddingMode::Normal);
}

// Both directions give GM's stride first. Without `_align`, the length and the strides have 16 bits.
#define CUBELAB_COPY_WITH_GM(name, ...)                                                               \
    template <class T>                                                                                \
    CUBELAB_API void name##_align(T* dst, const T* src, uint32_t bytes)                               \
    {                                                                                                 \
        cubelab::sdk::ExpectWholeBlocks(#name, bytes);                                                \
        name##_align(dst, src, 1, bytes, __VA_ARGS__, bytes, bytes);                                  \
    }                                                                                                 \
    CUBELAB_API void name(void* dst, const void* src, uint32_t bytes)                                 \
    {                                                                                                 \
        name##_align(static_cast<uint8_t*>(dst), static_cast<const uint8_t*>(src), bytes);            \
    }                                                                                                 \
    CUBELAB_API void name(void* dst, const void* src, int32_t count, int64_t bytes, int64_t gmStride, \
                          int64_t ubStride)                                                           \
    {                                                                                                 \
        using cubelab::sdk::ShortField;                                                               \
        name##_align(static_cast<uint8_t*>(dst), static_cast<const uint8_t*>(src), count,             \
                     ShortField(#name, "len_burst", bytes), __VA_ARGS__,                              \
                     ShortField(#name, "the stride in GM", count > 1 ? gmStride : 0),                 \
                     ShortField(#name, "the stride in UB", count > 1 ? ubStride : 0));                \
    }
CUBELAB_COPY_WITH_GM(asc_copy_gm2ub, 0, 0, false, asc_load_l2_cache_mode::NORMAL_FIRST_VICTIM)
CUBELAB_COPY_WITH_GM(asc_copy_ub2gm, asc_store_l2_cache_mode::NORMAL_FIRST_VICTIM)
#undef CUBELAB_COPY_WITH_GM

// Of so many bytes, or with the fields of DataCopyParams.
#define CUBELAB_COPY_FROM_UB(name, qualifier, SPACE)                                                            \
    CUBELAB_API void name(qualifier void* dst, const void* src, int32_t count, int32_t blocks, int32_t fromGap, \
                          int32_t toGap)                                                                        \
    {                                                                                                           \
        cubelab::sdk::copy::Blocks(cubelab::sdk::Pointee<uint8_t>(cubelab::Space::SPACE, dst),                  \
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
            cubelab::sdk::Pointee<uint64_t>(cubelab::Space::FixpipeBuffer, dst) + run * (length + toGap) * UNIT,
            cubelab::sdk::Pointee<uint64_t>(cubelab::Space::L1, src) +
                run * (length * UNIT + fromGap * cubelab::BLOCK_BYTES),
            length * UNIT);
    }
}

CUBELAB_API void asc_copy_l12fb(__fbuf__ void* dst, const __cbuf__ void* src, uint32_t bytes)
{
    cubelab::sdk::copy::Contiguous(cubelab::sdk::Pointee<uint64_t>(cubelab::Space::FixpipeBuffer, dst),
                                   cubelab::sdk::Pointee<uint64_t>(cubelab::Space::L1, src), bytes);
}

template <class T, class Value>
CUBELAB_API void asc_fill_l1(__cbuf__ T* dst, Value value, const asc_fill_value_config& config)
{
    create_cbuf_matrix(dst, config.config, value);
}

template <class T>
CUBELAB_API void asc_copy_l12bt(uint64_t dst, __cbuf__ T* src, uint32_t bytes)
{
    cubelab::sdk::ExpectWholeBlocks("asc_copy_l12bt", bytes);
    using Bias = cubelab::sdk::BiasOf<T>;
    cubelab::sdk::copy::Contiguous(cubelab::sdk::Pointee<Bias>(cubelab::Space::BiasTable, dst),
                                   cubelab::sdk::Pointee<Bias>(cubelab::Space::L1, src), bytes);
}

template <class T>
CUBELAB_API void asc_copy_l12bt(uint64_t dst, __cbuf__ T* src, bool widens, int32_t count, int32_t blocks,
                                int32_t fromGap, int32_t toGap)
{
    cubelab::sdk::RequireModelledForm("asc_copy_l12bt");
    using Bias = cubelab::sdk::BiasOf<T>;
    cubelab::sdk::copy::Blocks(widens ? cubelab::sdk::Pointee<float>(cubelab::Space::BiasTable, dst)
                                      : cubelab::sdk::Pointee<Bias>(cubelab::Space::BiasTable, dst),
                               cubelab::sdk::Pointee<Bias>(cubelab::Space::L1, src), {count, blocks, fromGap, toGap});
}

#define CUBELAB_POINTER_LOADS(name, builtin)                  \
    template <class... Arguments>                             \
    CUBELAB_API void name(Arguments... arguments)             \
    {                                                         \
        builtin##_s4(arguments..., false);                    \
    }                                                         \
    template <class... Arguments>                             \
    CUBELAB_API void name##_transpose(Arguments... arguments) \
    {                                                         \
        builtin##_s4(arguments..., true);                     \
    }                                                         \
    template <class... Arguments>                             \
    CUBELAB_API void name##_mx(Arguments... arguments)        \
    {                                                         \
        builtin##_mx(arguments...);                           \
    }
CUBELAB_POINTER_LOADS(asc_copy_l12l0a, load_cbuf_to_ca)
CUBELAB_POINTER_LOADS(asc_copy_l12l0b, load_cbuf_to_cb)
#undef CUBELAB_POINTER_LOADS

template <class T>
CUBELAB_API void asc_copy_l12l0b_trans(__cb__ T* dst, __cbuf__ T* src, int32_t first, int32_t count, int32_t fromStride,
                                       int32_t toGap, int32_t toPartGap, int32_t fromPartGap)
{
    cubelab::sdk::cube::Load(
        cubelab::sdk::Pointee<T>(cubelab::Space::L0B, dst), cubelab::sdk::Pointee<T>(cubelab::Space::L1, src),
        AscendC::LoadData2dTransposeParamsV2(first, count, fromStride, toGap, toPartGap, fromPartGap));
}

/// `special` is disableGemv on dav-3510 and kDirectionAlign on dav-2201.
template <class C, class A, class B>
CUBELAB_API void asc_mmad(__cc__ C* c, __ca__ A* a, __cb__ B* b, int32_t m, int32_t k, int32_t n, uint8_t unitFlag,
                          bool special, bool fromBiasTable, bool fromZero, bool scaled = false)
{
    AscendC::MmadParams params(m, n, k, unitFlag, fromBiasTable, fromZero);
#if CUBELAB_3510_OR_HOST
    params.disableGemv = special;
#endif
    params.kDirectionAlign = special;
    cubelab::sdk::cube::Multiply(cubelab::sdk::Pointee<C>(cubelab::Space::L0C, c),
                                 cubelab::sdk::Pointee<A>(cubelab::Space::L0A, a),
                                 cubelab::sdk::Pointee<B>(cubelab::Space::L0B, b), nullptr, params, scaled);
}

template <class... Arguments>
CUBELAB_API void asc_mmad_mx(Arguments... arguments)
{
    asc_mmad(arguments..., true);
}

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
    cubelab::sdk::cube::Drain(cubelab::sdk::Pointee<T>(cubelab::Space::GM, dst),
                              cubelab::sdk::Pointee<U>(cubelab::Space::L0C, src), params);
}
