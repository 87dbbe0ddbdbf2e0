#include "tools/data/compare/files.h"

#include <algorithm>

#include "tools/data/compare/operand_arrays.h"
#include "tools/data/element_type.h"
#include "tools/data/input_file.h"
#include "tools/data/matrix_file.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"
#include "tools/data/wrong_size.h"

namespace cubelab::data {
namespace {

std::optional<DType> DeclaredType(const std::string& path)
{
    return HasHeader(path) ? InspectArray(path).type : std::nullopt;
}

/// A file's header comes first, then the option, then the other file's header.
DType TypeOf(const std::string& path, std::optional<DType> given, const std::string& other, Reading reading)
{
    const std::optional<DType> declared = DeclaredType(path);
    if (!declared || !given) {
        return declared ? *declared : TypeOfFile(path, given ? given : DeclaredType(other));
    }
    const DType type = TypeAsRead(path, declared, *given, reading);
    WarnIfLikeBits(path, type, *given);
    return type;
}

/// A side of the comparison. A file with a header and no layout holds the logical matrix.
struct Side {
    std::string path;
    DType type;
    std::optional<Layout> layout;

    bool IsLogical() const { return HasHeader(path) && layout.value_or(Layout::Nd) == Layout::Nd; }
};

Extent SharedExtent(const CompareRequest& request, const Side& got, const Side& want)
{
    if (request.extent) {
        return *request.extent;
    }
    for (const Side& side : {want, got}) {
        if (side.IsLogical()) {
            return InspectArray(side.path).extent;
        }
    }
    for (const Side& side : {want, got}) {
        if (HasHeader(side.path) && side.layout == Layout::Dn) {
            const Extent stored = InspectArray(side.path).extent;
            return {stored.columns, stored.rows, stored.batches};
        }
    }
    if (got.layout.value_or(Layout::Nd) != Layout::Nd || want.layout.value_or(Layout::Nd) != Layout::Nd) {
        Refuse("a layout needs --shape RxC");
    }
    return {1, InputFile(got.path).Bytes() * 8 / Bits(got.type)};
}

/// The elements of a file with a header are taken in their order, whatever its shape.
Buffer ReadStored(const std::string& path, const Format& format, Reading reading)
{
    if (!HasHeader(path)) {
        return ReadDeviceBytes(path, format);
    }
    const Extent own = InspectArray(path).extent;
    // Packed 4-bit elements come two to a byte.
    const bool paired = Bits(format.type) == 4 && own.Count() == format.Bytes() && format.layout != Layout::Nd;
    const Format flat = {paired ? DType::Uint8 : format.type, {1, own.Count()}};
    if (!paired && own.Count() != format.Padded().Count()) {
        if (format.layout == Layout::Nd) {
            RequireReadable(path, format);
        }
        Refuse("{}", ExplainWrongSize(path, flat.Bytes(), format));
    }
    Buffer bytes(flat.Bytes());
    Pack(ReadMatrix(path, {flat.type, own}, reading).Data(), flat, bytes.Data());
    return bytes;
}

bool IsPacked(const std::string& path, Layout layout, const Extent& result)
{
    return HasHeader(path) && IsPackedOperand(InspectArray(path).shape, layout, result);
}

int64_t DepthOf(const CompareRequest& request, const Extent& result)
{
    if (request.tolerance.k) {
        return *request.tolerance.k;
    }
    if (HasHeader(request.a) && !IsPacked(request.a, request.layoutA, result)) {
        return InspectArray(request.a).extent.columns;
    }
    if (HasHeader(request.b) && !IsPacked(request.b, request.layoutB, result)) {
        return InspectArray(request.b).extent.rows;
    }
    Refuse("operands that are packed or have no header need --k");
}

/// `extent` is of one matrix.
GivenOperand ReadOperand(const CompareRequest& request, const std::string& path, Extent extent, Layout layout,
                         const Format& result)
{
    const std::optional<DType> declared = DeclaredType(path);
    const DType type =
        TypeOf(path, request.operandType || declared ? request.operandType : result.type, "", request.reading);
    if (IsPacked(path, layout, result.extent)) {
        return UnpackOperand(ReadMatrix(path, {type, InspectArray(path).extent}, request.reading), extent, layout,
                             path);
    }
    const bool single = HasHeader(path) ? InspectArray(path).extent.batches == 1
                                        : InputFile(path).Bytes() == Format{type, extent, layout}.Bytes();
    const Format format = {type, {extent.rows, extent.columns, single ? 1 : result.extent.batches}, layout};
    if (HasHeader(path) || !IsFractal(layout) || extent.Count() == 0) {
        return {ReadMatrix(path, format, request.reading)};
    }
    return UnpackOperand(Unpack(ReadDeviceBytes(path, format).Data(), {type, {1, format.Padded().Count()}}), extent,
                         layout, path);
}

}  // namespace

FileComparison CompareFiles(const CompareRequest& request)
{
    if (request.a.empty() != request.b.empty()) {
        Refuse("--a and --b go together");
    }
    const Reading reading = request.reading;
    const Side wantSide = {
        request.want, TypeOf(request.want, request.wantType ? request.wantType : request.type, request.got, reading),
        request.wantLayout || HasHeader(request.want) ? request.wantLayout : request.layout};
    // Beside a reference with no header, the layout may be that one's alone.
    const bool layoutIsForWant =
        HasHeader(request.got) && !HasHeader(request.want) && !request.wantLayout &&
        request.extent.value_or(InspectArray(request.got).extent) == InspectArray(request.got).extent;
    const Side gotSide = {request.got, TypeOf(request.got, request.type, request.want, reading),
                          layoutIsForWant ? std::nullopt : request.layout};
    const Extent extent = SharedExtent(request, gotSide, wantSide);
    const Format format = {gotSide.type, extent, gotSide.layout.value_or(Layout::Nd)};
    const bool logical = gotSide.IsLogical() && InspectArray(request.got).extent == extent;
    const Buffer bytes = logical ? Buffer() : ReadStored(request.got, format, reading);
    const Matrix got = logical ? ReadMatrix(request.got, format, reading) : Unpack(bytes.Data(), format);
    const Format wantFormat = {wantSide.type, extent, wantSide.layout.value_or(Layout::Nd)};
    const Matrix want = wantFormat.layout == Layout::Nd
                            ? ReadMatrix(request.want, wantFormat, reading)
                            : Unpack(ReadStored(request.want, wantFormat, reading).Data(), wantFormat);

    Circumstances known = {.gotFormat = format,
                           .gotBytes = logical ? nullptr : &bytes,
                           .layoutA = request.layoutA,
                           .layoutB = request.layoutB};
    std::optional<GivenOperand> a;
    std::optional<GivenOperand> b;
    std::optional<Matrix> unrounded;
    if (!request.a.empty()) {
        const int64_t k = DepthOf(request, extent);
        known.a = &a.emplace(ReadOperand(request, request.a, {extent.rows, k}, request.layoutA, format)).logical;
        known.b = &b.emplace(ReadOperand(request, request.b, {k, extent.columns}, request.layoutB, format)).logical;
        known.packedA = a->Packed();
        known.packedB = b->Packed();
    }
    if (!request.unrounded.empty()) {
        known.unrounded = &unrounded.emplace(
            ReadMatrix(request.unrounded, {TypeOf(request.unrounded, DType::Fp32, "", Reading::Values), extent}));
    }
    const ChosenTolerance chosen = ChooseTolerance(request.tolerance, got.Type(), want, known);
    const Comparison comparison = Compare(got, want, chosen.tolerance, known);
    if (gotSide.IsLogical() && !logical && comparison.cause.kind != "transposed") {
        RequireReadable(request.got, format);
    }
    return {comparison, chosen.tolerance.relative, chosen.typicalAbsolute, chosen.basis};
}

}  // namespace cubelab::data
