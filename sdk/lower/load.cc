// The 2D loads, sparse ones included, and Fill.
#include "sdk/lower/load.h"

#include "model/rules/cube.h"
#include "sdk/lower/call.h"
#include "sdk/lower/self_overlap.h"

namespace cubelab::sdk {

using namespace AscendC;
using enum Space;

namespace {

std::optional<Pipe> LoadRoute(const Call& call, const Operand& from, const Operand& to)
{
    call.RequireIn(from, "a source", {GM, L1});
    call.RequireIn(to, "a destination", from.space == GM ? EnumSet{L1, L0A, L0B} : EnumSet{L0A, L0B});
    if (Bits(from.type) > 32) {
        call.Fail(FindingKind::Unsupported, fmt::format("cannot load {}", Name(from.type)));
    }
    return call.Route(from, to);
}

/// Whether a 2D load does the transposing that it is asked for.
bool Transposes(const Call& call, const Operand& from, bool isAskedTo)
{
    return isAskedTo && call.Expect(from.space == L1, rules::GM_DOES_NOT_TRANSPOSE);
}

void IssueLoad(const Call& call, const isa::LoadFractals& load, Pipe pipe)
{
    if (load.outer.count > 0 && load.inner.count > 0) {
        call.Expect(!OverlapsItself(FRACTAL_BYTES, {load.Parts(), load.inner, load.outer}),
                    rules::FRACTALS_DO_NOT_OVERLAP);
        call.Issue(load, pipe);
    }
}

void LoadSquares(const Call& call, const Operand& to, const Operand& from, const LoadData2dTransposeParams& params,
                 int64_t fromUnit, int64_t fromPartGap)
{
    call.RequireIn(from, "a source", {L1});
    if (to.space == L0A) {
        call.Require(Feature::TransposeToL0A, "a path to L0A");
    }
    const auto pipe = LoadRoute(call, from, to);
    if (!pipe) {
        return;
    }
    call.Expect(Bits(from.type) != 4 || to.space == L0B, rules::NIBBLES_TRANSPOSE_TO_L0B);
    const int64_t count = call.Field("repeatTimes", params.repeatTimes, 8);
    const int64_t parts = isa::FractalsPerSquare(Bits(from.type));
    const int64_t fromStride = call.Stride("srcStride", params.srcStride, 16, count) * fromUnit;
    IssueLoad(call,
              {.to = to,
               .from = from + call.Field("startIndex", params.startIndex, 16) * fromUnit,
               .inner = {count, params.addrMode != 0 ? -fromStride : fromStride,
                         (1 + call.Stride("dstGap", params.dstGap, 16, count)) * FRACTAL_BYTES},
               .transpose = true,
               .fromPartStride = (1 + call.Stride("srcFracGap", fromPartGap, 16, parts)) * FRACTAL_BYTES,
               .toPartStride = (1 + call.Stride("dstFracGap", params.dstFracGap, 16, parts)) * FRACTAL_BYTES},
              *pipe);
}

}  // namespace

void cube::Load(const char* api, const Operand& to, const Operand& from, const LoadData2DParams& params)
{
    const Call call = CUBELAB_CALL(api);
    const auto pipe = LoadRoute(call, from, to);
    if (!pipe) {
        return;
    }
    call.Expect(from.type != DType::Int4 || from.space == L1, rules::NIBBLES_COME_FROM_L1);
    const bool transpose =
        Transposes(call, from, params.ifTranspose) &&
        call.Expect(Bits(from.type) == 16, rules::ONLY_HALVES_TRANSPOSE, "cannot transpose {}", Name(from.type));
    const int64_t count = call.Field("repeatTimes", params.repeatTimes, 8);
    const int64_t fromStride = call.Stride("srcStride", params.srcStride, 16, count) * FRACTAL_BYTES;
    // The reference says that dav-3510 ignores the gap, but the vendor's samples rely on it there (observed).
    const int64_t gap = call.Stride("dstGap", params.dstGap, 16, count);
    IssueLoad(call,
              {.to = to,
               .from = from + call.Field("startIndex", params.startIndex, 16) * FRACTAL_BYTES,
               .inner = {count, params.addrMode != 0 ? -fromStride : fromStride, (1 + gap) * FRACTAL_BYTES},
               .transpose = transpose},
              *pipe);
}

void cube::Load(const char* api, const Operand& to, const Operand& from, const LoadData2DParamsV2& params)
{
    const Call call = CUBELAB_CALL(api);
    call.Require(Feature::Load2DV2, "LoadData2DParamsV2");
    const auto pipe = LoadRoute(call, from, to);
    if (!pipe) {
        return;
    }
    const int64_t rows = call.Field("mStep", params.mStep, from.space == GM ? 16 : 8);
    const int64_t columns = call.Field("kStep", params.kStep, from.space == GM ? 16 : 8);
    const int64_t fromStride = params.srcStride * FRACTAL_BYTES;
    const int64_t toStride = call.Field("dstStride", params.dstStride, 16) * FRACTAL_BYTES;
    const Operand first = from + params.kStartPosition * std::abs(fromStride) + params.mStartPosition * FRACTAL_BYTES;
    call.Expect(std::max(rows, columns) <= UINT8_MAX, rules::STEPS_FROM_GM, "has mStep = {} and kStep = {}", rows,
                columns);
    if (!Transposes(call, from, params.ifTranspose)) {
        IssueLoad(call, {to, first, {columns, fromStride, toStride}, {rows, FRACTAL_BYTES, FRACTAL_BYTES}}, *pipe);
        return;
    }
    // A square is `tall` fractals by `wide`, before and after.
    const int64_t parts = isa::FractalsPerSquare(Bits(from.type));
    const int64_t wide = Bits(from.type) == 32 ? parts : 1;
    const int64_t tall = parts / wide;
    call.Expect(rows % tall == 0 && columns % wide == 0, rules::TRANSPOSES_WHOLE_SQUARES,
                "transposes {} with mStep = {} and kStep = {}", Name(from.type), rows, columns);
    IssueLoad(call,
              {.to = to,
               .from = first,
               .outer = {rows / tall, tall * FRACTAL_BYTES, wide * toStride},
               .inner = {columns / wide, wide * fromStride, tall * FRACTAL_BYTES},
               .transpose = true,
               .fromPartStride = wide > 1 ? fromStride : FRACTAL_BYTES,
               .toPartStride = wide > 1 ? toStride : FRACTAL_BYTES},
              *pipe);
}

void cube::Load(const char* api, const Operand& to, const Operand& from, const LoadData2dTransposeParams& params)
{
    const int64_t squareBytes = isa::FractalsPerSquare(Bits(from.type)) * FRACTAL_BYTES;
    LoadSquares(CUBELAB_CALL(api), to, from, params, squareBytes, 0);
}

void cube::Load(const char* api, const Operand& to, const Operand& from, const LoadData2dTransposeParamsV2& params)
{
    const Call call = CUBELAB_CALL(api);
    call.Require(Feature::Load2DV2, "LoadData2dTransposeParamsV2");
    if (Bits(from.type) == 32) {
        call.NotModelled("LoadData2dTransposeParamsV2 with a 32-bit type");
    }
    LoadSquares(call, to, from, params, FRACTAL_BYTES, params.srcFracGap);
}

void RefuseOtherChips(const char* api, const char* what)
{
    CUBELAB_CALL(api).Fail(FindingKind::Unsupported, fmt::format("needs {}, which neither architecture has", what));
}

/// Only startIndex and repeatTimes count (documented).
void cube::LoadSparse(const char* api, const Operand& to, const Operand& from, const Operand& index,
                      const LoadData2DParams& params)
{
    const Call call = CUBELAB_CALL(api);
    call.Require(Feature::Sparse, "sparse products");
    call.RequireIn(from, "a source", {L1});
    call.RequireIn(index, "its index", {L1});
    call.RequireIn(to, "a destination", {L0B});
    const auto pipe = call.Route(from, to);
    const int64_t count = call.Field("repeatTimes", params.repeatTimes, 8);
    if (!pipe || !call.HasAddress(index) || count == 0) {
        return;
    }
    call.Expect(!params.ifTranspose && (count == 1 || (params.srcStride <= 1 && params.dstGap == 0)),
                rules::SPARSE_LOAD_IS_CONTIGUOUS);
    const int64_t first = call.Field("startIndex", params.startIndex, 16) * FRACTAL_BYTES;
    call.Issue(isa::LoadFractals{.to = to, .from = from + first, .inner = {count, FRACTAL_BYTES, FRACTAL_BYTES}},
               *pipe);
    call.Issue(isa::Copy{isa::IndexOf(to), index + first / isa::BYTES_PER_INDEX_BYTE,
                         count * FRACTAL_BYTES / isa::BYTES_PER_INDEX_BYTE},
               *pipe);
}

void cube::LoadScales(const char* api, const Operand& scaled, const Operand& from, const LoadData2DMxParams& params)
{
    const Call call = CUBELAB_CALL(api);
    call.RequireIn(scaled, "a destination", {L0A, L0B});
    call.RequireIn(from, "its scales", {L1});
    if (!call.HasAddress(scaled)) {
        return;
    }
    const Operand to = isa::ScalesOf(scaled);
    const auto pipe = call.Route(from, to);
    if (!pipe) {
        return;
    }
    const int64_t rows = call.Field("xStep", params.xStep, 8);
    const int64_t bytes = call.Field("yStep", params.yStep, 8) * BLOCK_BYTES;
    const int64_t fromStride = call.Field("srcStride", params.srcStride, 16) * BLOCK_BYTES;
    const int64_t first = call.Field("xStartPosition", params.xStartPosition, 16) * fromStride +
                          call.Field("yStartPosition", params.yStartPosition, 16) * BLOCK_BYTES;
    isa::Copy copy = {to, from + first, bytes};
    copy.from.type = to.type;
    copy.axes[0] = {rows, fromStride, call.Stride("dstStride", params.dstStride, 16, rows) * BLOCK_BYTES};
    if (rows > 0 && bytes > 0) {
        call.Issue(copy, *pipe);
    }
}

void cube::Fill(const char* api, const Operand& to, const InitConstValueParams<uint64_t>& params)
{
    const Call call = CUBELAB_CALL(api);
    call.RequireIn(to, "a destination", {L1, L0A, L0B});
    if (!call.HasAddress(to)) {
        return;
    }
    if (to.space != L1) {
        call.Require(Feature::FillL0, "a fill of L0A or L0B");
    }
    if (!call.IsFor(CoreKind::Cube)) {
        return;
    }
    const int64_t unit = to.space == L1 ? BLOCK_BYTES : FRACTAL_BYTES;
    const int64_t count = call.Field("repeatTimes", params.repeatTimes, 15);
    const int64_t bytes = call.Field("blockNum", params.blockNum, 15) * unit;
    const Axis runs = {count, bytes + call.Stride("dstGap", params.dstGap, 15, count) * unit};
    if (count > 0 && bytes > 0) {
        call.Issue(isa::Fill{to, bytes, runs, params.initValue}, to.space == L1 ? Pipe::MTE2 : Pipe::MTE1);
    }
}

}  // namespace cubelab::sdk
