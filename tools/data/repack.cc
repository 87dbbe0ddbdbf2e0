#include "tools/data/repack.h"

#include "tools/data/foreign_file.h"
#include "tools/data/matrix_file.h"
#include "tools/data/overwrite.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"
#include "tools/data/safetensors.h"
#include "tools/data/wrong_size.h"

namespace cubelab::data {
namespace {

bool IsMx(const RepackRequest& request) { return request.type && request.type->scaled; }

/// Refuses options that the files have no use for. True for a checkpoint.
bool CheckOptions(const RepackRequest& request)
{
    for (const std::string& path : {request.input, request.output, request.scales}) {
        RequireNoForeignName(path);
    }
    const bool checkpoint = IsSafetensors(request.input);
    if (checkpoint != IsSafetensors(request.output)) {
        Refuse("a checkpoint becomes a checkpoint: both files must end in .safetensors, or neither");
    }
    if (checkpoint && (IsMx(request) || request.extent)) {
        Refuse("a checkpoint takes neither --shape nor an MX type");
    }
    if (request.reading == Reading::Bits && (checkpoint || !request.type || IsMx(request))) {
        Refuse("--bits is for a .npy file, and a --dtype that is not an MX type");
    }
    if (!checkpoint && !request.only.empty()) {
        Refuse("--only chooses among the tensors of a .safetensors file");
    }
    if (IsMx(request) == request.scales.empty()) {
        Refuse("the MX types, such as --dtype mxfp8, and --scales FILE go together");
    }
    if (IsMx(request)) {
        RequireDistinct({request.scales, request.input});
        RequireDistinct({request.scales, request.output});
    }
    RequireC0(request.c0, request.layout.value_or(Layout::Nz));
    return checkpoint;
}

Format FormatOf(const RepackRequest& request, std::optional<Extent> known)
{
    const DType type = TypeOfFile(request.input, request.type ? std::optional(request.type->stored) : std::nullopt);
    if (!request.extent && !known) {
        if (!HasHeader(request.input)) {
            RequireNoForeignSignature(request.input);
        }
        Refuse("'{}' does not say what shape its matrix has; give --shape RxC", request.input);
    }
    return {type, request.extent ? *request.extent : *known, request.layout.value_or(Layout::Nz), request.c0};
}

std::vector<int64_t> Joined(std::vector<int64_t> first, const std::vector<int64_t>& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

void WritePacked(OutputFile& file, const Matrix& matrix, const Format& format, const std::vector<int64_t>& batchAxes)
{
    if (HasHeader(file.Path())) {
        const auto [type, shape] = format.DeviceArray();
        file.Write(FormatArrayHeader(file.Path(), type, Joined(batchAxes, shape)));
    }
    file.Write(Pack(matrix, format).View());
}

/// A packed array is device bytes. Integers only carry them, so --dtype names their type, as for a file with no header.
Matrix ReadPacked(const std::string& path, const Format& format, Reading reading)
{
    if (!HasHeader(path)) {
        return ReadMatrix(path, format);
    }
    const ArrayContents contents = InspectArray(path);
    const Matrix array =
        ReadMatrix(path, {format.DeviceArray().first, contents.extent}, contents.type ? Reading::Bits : reading);
    if (array.Bytes() != format.Bytes()) {
        Refuse("{}", ExplainWrongSize(path, array.Bytes(), format));
    }
    return Unpack(array.Data(), format);
}

/// IN may be OUT, but a conversion that narrows it would leave no copy of its values.
void RequireInputKept(const RepackRequest& request, DType type, Reading reading)
{
    if (HasHeader(request.input)) {
        RequireTypeKept(request.input, TypeAsRead(request.input, InspectArray(request.input).type, type, reading),
                        type);
    }
}

/// Of unpacking `format` to a logical matrix of `type`.
void RequireOutputKept(const RepackRequest& request, const Format& format, DType type)
{
    if (IsSameFile(request.input, request.output)) {
        RequireInputKept(request, format.DeviceArray().first, Reading::Bits);
        return;
    }
    RequireMatrixKept(request.output, type, format.extent);
    if (IsMx(request)) {
        RequireMxKeeps(request.output, *request.type, request.operand);
    }
}

}  // namespace

std::vector<Repacked> PackFile(const RepackRequest& request)
{
    if (CheckOptions(request)) {
        return PackCheckpoint(request);
    }
    const std::optional<ArrayContents> npy =
        HasHeader(request.input) ? std::optional(InspectArray(request.input)) : std::nullopt;
    const Format format = FormatOf(request, npy ? std::optional(npy->extent) : std::nullopt);
    const int64_t batches = format.extent.batches;
    const std::vector<int64_t> batchAxes = npy ? npy->BatchAxes() : std::vector<int64_t>(batches != 1 ? 1 : 0, batches);
    // What is to be quantised is fp32, if it has no header.
    const Format source = {!IsMx(request) ? format.type
                           : npy          ? TypeOfFile(request.input, {})
                                          : DType::Fp32,
                           format.extent};
    RequireReadable(request.input, source);
    if (npy && request.reading == Reading::Bits) {
        RequireBits(request.input, npy->type, format.type);
    }
    if (!request.force && IsSameFile(request.input, request.output)) {
        IsMx(request) ? RequireTypeKept(request.input, source.type, format.type)
                      : RequireInputKept(request, format.type, request.reading);
    }
    OutputFile output(request.output, format.Bytes());
    Flushed flushed;
    const Matrix matrix = ReadMatrix(request.input, source, request.reading, &flushed);
    if (!IsMx(request)) {
        WritePacked(output, matrix, format, batchAxes);
        output.Finish();
        return {{request.output, format, flushed}};
    }
    const Format scaleFormat = ScaleFormat(format, request.operand, request.scaleLayout);
    OutputFile scales(request.scales, scaleFormat.Bytes());
    const MxMatrix quantized = QuantizeMx(matrix, format.type, request.operand);
    quantized.flushed.Report(request.input, request.type->name);
    WritePacked(output, quantized.elements, format, batchAxes);
    WritePacked(scales, quantized.scales, scaleFormat, batchAxes);
    scales.Finish();
    output.Finish();
    return {{request.output, format, quantized.flushed}, {request.scales, scaleFormat}};
}

std::vector<Repacked> UnpackFile(const RepackRequest& request)
{
    if (CheckOptions(request)) {
        return UnpackCheckpoint(request);
    }
    const Format format = FormatOf(request, std::nullopt);
    std::vector<Repacked> read = {{request.input, format}};
    Matrix matrix = ReadPacked(request.input, format, request.reading);
    if (IsMx(request)) {
        read.push_back({request.scales, ScaleFormat(format, request.operand, request.scaleLayout)});
        matrix = DequantizeMx(matrix, ReadPacked(request.scales, read.back().format, request.reading), request.operand,
                              DType::Fp32);
    }
    if (!request.force) {
        RequireOutputKept(request, format, matrix.Type());
    }
    OutputFile output(request.output, matrix.Bytes());
    WriteMatrix(output, matrix, {matrix.Type(), format.extent});
    output.Finish();
    return read;
}

}  // namespace cubelab::data
