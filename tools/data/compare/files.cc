#include "tools/data/compare/files.h"

#include <algorithm>

#include "tools/data/element_type.h"
#include "tools/data/input_file.h"
#include "tools/data/matrix_file.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

std::optional<DType> DeclaredType(const std::string& path)
{
    return IsNpy(path) ? InspectNpy(path).type : std::nullopt;
}

/// A file's header comes first, then the option, then the other file's header.
DType TypeOf(const std::string& path, std::optional<DType> given, const std::string& other)
{
    const std::optional<DType> declared = DeclaredType(path);
    if (declared) {
        return given ? TypeInFile(path, declared, *given) : *declared;
    }
    return TypeOfFile(path, given ? given : DeclaredType(other));
}

Extent SharedExtent(const CompareRequest& request, DType type)
{
    for (const std::string& path : {request.want, request.got}) {
        if (!request.extent && IsNpy(path)) {
            return InspectNpy(path).extent;
        }
    }
    if (!request.extent && (request.layout != Layout::Nd || request.wantLayout)) {
        Refuse("a layout needs --shape RxC");
    }
    return request.extent ? *request.extent : Extent{1, InputFile(request.got).Bytes() * 8 / Bits(type)};
}

/// A .npy file may hold the transposed shape, or a packed array. Its elements are then taken in their order.
Buffer ReadStored(const std::string& path, const Format& format)
{
    if (!IsNpy(path)) {
        return ReadDeviceBytes(path, format);
    }
    const Extent own = InspectNpy(path).extent;
    if (own.Count() != format.Padded().Count()) {
        RequireReadable(path, format);
    }
    const Format flat = {format.type, {1, own.Count()}};
    Buffer bytes(flat.Bytes());
    Pack(ReadMatrix(path, {format.type, own}).Data(), flat, bytes.Data());
    return bytes;
}

int64_t DepthOf(const CompareRequest& request)
{
    if (!request.k && !IsNpy(request.a) && !IsNpy(request.b)) {
        Refuse("operands with no header need --k");
    }
    return request.k          ? *request.k
           : IsNpy(request.a) ? InspectNpy(request.a).extent.columns
                              : InspectNpy(request.b).extent.rows;
}

Matrix ReadOperand(const std::string& path, DType type, Extent extent, Layout layout)
{
    const bool single = IsNpy(path)
                            ? InspectNpy(path).extent.batches == 1
                            : InputFile(path).Bytes() == Format{type, {extent.rows, extent.columns}, layout}.Bytes();
    extent.batches = single ? 1 : extent.batches;
    return ReadMatrix(path, {type, extent, layout});
}

void ChooseTolerance(const CompareRequest& request, DType gotType, const Matrix& want, FileComparison& result)
{
    if (request.relative || request.absolute) {
        result.tolerance = {request.relative.value_or(0), request.absolute.value_or(0)};
        result.basis = "as given";
    } else {
        const bool knowsK = request.k || !request.a.empty();
        const int64_t k = knowsK ? DepthOf(request) : ASSUMED_K;
        result.tolerance = DefaultTolerance(gotType, want, k);
        result.basis = fmt::format("for {}", NameOf(gotType));
        if (result.tolerance.relative > 0) {
            result.basis += fmt::format(" and {}K of {}", knowsK ? "" : "an assumed ", k);
        }
    }
    result.tolerance.equalNan = request.equalNan;
}

}  // namespace

FileComparison CompareFiles(const CompareRequest& request)
{
    if (request.a.empty() != request.b.empty()) {
        Refuse("--a and --b go together");
    }
    const DType gotType = TypeOf(request.got, request.type, request.want);
    const DType wantType = TypeOf(request.want, request.wantType ? request.wantType : request.type, request.got);
    const Extent extent = SharedExtent(request, gotType);
    const bool logical = IsNpy(request.got) && InspectNpy(request.got).extent == extent;
    const Format format = {gotType, extent, logical ? Layout::Nd : request.layout};
    const Buffer bytes = logical ? Buffer() : ReadStored(request.got, format);
    const Matrix got = logical ? ReadMatrix(request.got, format) : Unpack(bytes.Data(), format);
    const Matrix want = ReadMatrix(request.want, {wantType, extent, request.wantLayout.value_or(request.layout)});

    Circumstances known = {.gotFormat = format,
                           .gotBytes = logical ? nullptr : &bytes,
                           .layoutA = request.layoutA,
                           .layoutB = request.layoutB};
    std::optional<Matrix> a;
    std::optional<Matrix> b;
    std::optional<Matrix> unrounded;
    if (!request.a.empty()) {
        const int64_t k = DepthOf(request);
        const DType type = request.operandType.value_or(gotType);
        known.a = &a.emplace(
            ReadOperand(request.a, TypeOf(request.a, type, ""), {extent.rows, k, extent.batches}, request.layoutA));
        known.b = &b.emplace(
            ReadOperand(request.b, TypeOf(request.b, type, ""), {k, extent.columns, extent.batches}, request.layoutB));
    }
    if (!request.unrounded.empty()) {
        known.unrounded =
            &unrounded.emplace(ReadMatrix(request.unrounded, {TypeOf(request.unrounded, DType::Fp32, ""), extent}));
    }
    FileComparison result;
    ChooseTolerance(request, gotType, want, result);
    result.comparison = Compare(got, want, result.tolerance, known);
    if (IsNpy(request.got) && !logical && format.layout == Layout::Nd && result.comparison.cause.kind != "transposed") {
        RequireReadable(request.got, format);
    }
    return result;
}

}  // namespace cubelab::data
