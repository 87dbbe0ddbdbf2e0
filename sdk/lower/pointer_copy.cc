#include "sdk/lower/pointer_copy.h"

#include "sdk/lower/copy_call.h"

namespace cubelab::sdk {
namespace {

using AscendC::PaddingMode;

void RequireModelledForm(const Call& call)
{
    if (!call.Arch().Has(Feature::WideCopyFields)) {
        call.NotModelled(fmt::format("the C API of {}", call.Arch().name));
    }
}

copy::Runs AsTheCardReads(const Call& call, copy::Runs runs)
{
    RequireModelledForm(call);
    if (runs.hasShortFields) {
        runs.bytes = call.Field("len_burst", runs.bytes, 16);
        runs.gmStride = call.Stride("the stride in GM", runs.gmStride, 16, runs.count);
        runs.ubStride = call.Stride("the stride in UB", runs.ubStride, 16, runs.count);
    }
    return runs;
}

/// The blocks between runs of `bytes`, each of which is padded to whole blocks.
int64_t GapInUb(const Call& call, const copy::Runs& runs, int64_t bytes)
{
    if (runs.count <= 1 || runs.ubStride == runs.bytes) {
        return 0;
    }
    if (runs.ubStride % BLOCK_BYTES != 0) {
        call.Fail(FindingKind::Alignment, fmt::format("has a stride of {} bytes in UB", runs.ubStride),
                  "make it a multiple of 32, or the length of a run");
    }
    if (runs.ubStride < bytes) {
        call.NotModelled("runs that overlap in UB");
    }
    return (runs.ubStride - bytes) / BLOCK_BYTES;
}

PaddingMode ModeOf(const copy::Runs& runs)
{
    return runs.count > 1 && runs.ubStride == runs.bytes ? PaddingMode::Compact : PaddingMode::Normal;
}

}  // namespace

void RefuseOption(const char* api, const char* option) { CUBELAB_CALL(api).NotModelled(option); }
void RequireModelledForm(const char* api) { RequireModelledForm(CUBELAB_CALL(api)); }
void SetNzConfig(const char* api, uint64_t config) { CUBELAB_CALL(api).Regs().nzConfig = config; }

void ExpectWholeBlocks(const char* api, int64_t bytes)
{
    if (bytes % BLOCK_BYTES != 0) {
        CUBELAB_CALL(api).Warn(FindingKind::Limit, fmt::format("has a size of {} bytes", bytes),
                               "make it a multiple of 32; between GM and UB, the form with strides takes any length");
    }
}

void copy::RunsIn(const char* api, const Operand& to, const Operand& from, Runs runs, Padding padding)
{
    const Call call = CUBELAB_CALL(api);
    runs = AsTheCardReads(call, runs);
    const int64_t gap = GapInUb(call, runs, runs.bytes + BytesOf(from.type, padding.left + padding.right));
    CopyRunsIn(call, to, from, {runs.count, static_cast<uint32_t>(runs.bytes), runs.gmStride - runs.bytes, gap, 0},
               {false, padding.left, padding.right, 0},
               padding.isFromRegister ? call.Regs().copyPadValue : std::nullopt, ModeOf(runs));
}

void copy::RunsOut(const char* api, const Operand& to, const Operand& from, Runs runs)
{
    const Call call = CUBELAB_CALL(api);
    runs = AsTheCardReads(call, runs);
    const int64_t gap = GapInUb(call, runs, runs.bytes);
    CopyRunsOut(call, to, from, {runs.count, static_cast<uint32_t>(runs.bytes), gap, runs.gmStride - runs.bytes, 0},
                ModeOf(runs));
}

void copy::MatricesToNz(const char* api, const Operand& to, const Operand& from, const Matrices& matrices)
{
    const Call call = CUBELAB_CALL(api);
    RequireModelledForm(call);
    // With more columns the card ignores the option (documented).
    if (matrices.hasSmallC0 && matrices.columns <= 4) {
        call.NotModelled("the small C0 mode");
    }
    const int64_t size = BytesOf(from.type, 1);
    const auto field = [&](int index) { return static_cast<uint16_t>(call.Regs().nzConfig >> 16 * index); };
    CopyToNz(call, to, from,
             {field(0), matrices.rows, matrices.columns, matrices.stride / size, matrices.pitch / size, field(2),
              field(1), field(3) * BLOCK_BYTES / size},
             matrices.isColumnMajor);
}

}  // namespace cubelab::sdk
