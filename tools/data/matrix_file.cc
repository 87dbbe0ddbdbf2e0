#include "tools/data/matrix_file.h"

#include <algorithm>
#include <cstring>

#include "tools/data/codebook.h"
#include "tools/data/element_type.h"
#include "tools/data/foreign_file.h"
#include "tools/data/npy.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"
#include "tools/data/safetensors.h"
#include "tools/data/warnings.h"
#include "tools/data/wrong_size.h"

namespace cubelab::data {
namespace {

NpyHeader ReadArrayHeader(InputFile& file)
{
    if (!IsSafetensors(file.Path())) {
        return ReadNpyHeader(file);
    }
    const CheckpointHeader header = ReadCheckpointHeader(file);
    if (header.tensors.size() != 1) {
        Refuse("'{}' is a .safetensors checkpoint of {} tensors, where one matrix is needed; save that one by itself",
               file.Path(), header.tensors.size());
    }
    if (header.metadata.contains(PACKING_RECORD)) {
        Refuse("'{}' is packed, where a logical matrix is needed; unpack it first", file.Path());
    }
    const TensorEntry& tensor = header.tensors[0];
    if (!tensor.Type() || Bits(*tensor.Type()) < 8) {
        Refuse("'{}' holds elements of type '{:.32}', which are not read as a matrix", file.Path(), tensor.typeName);
    }
    return {.type = tensor.Type(), .shape = tensor.shape, .dataOffset = header.dataOffset};
}

/// ml_dtypes saves e5m2 under a code of its own, and all its other types of one byte alike.
void CheckRawBytes(const std::string& path, const NpyHeader& header, DType wanted)
{
    if (header.fromMlDtypes && wanted == DType::Fp8E5M2) {
        Refuse(
            "'{}' does not hold fp8_e5m2: it is saved as ml_dtypes saves fp8_e4m3. Give that type; or --bits, to take "
            "its bytes as fp8_e5m2 all the same",
            path);
    }
    if (HasCodebook(wanted)) {
        Warn(
            fmt::format("'{}' does not record which narrow type it holds, so its bytes are taken as {} unconverted; "
                        "--bits confirms that",
                        path, NameOf(wanted)));
    }
}

Extent PresentExtent(const NpyHeader& header, const InputFile& file)
{
    const Extent extent =
        header.shape.empty() ? Extent{1, 1} : About(file.Path(), [&] { return ExtentOf(header.shape); });
    const int64_t claimed = extent.Count() * ElementBytes(header.type.value_or(DType::Uint8));
    if (const int64_t present = file.Bytes() - header.dataOffset; present < claimed) {
        Refuse("'{}' is truncated: its header says {}, which is {} bytes, but only {} follow", file.Path(),
               ToString(extent), claimed, present);
    }
    return extent;
}

Extent CheckedExtent(const NpyHeader& header, const InputFile& file)
{
    if (header.shape.empty() || header.isBool) {
        Refuse("'{}' holds {}", file.Path(),
               header.isBool ? "elements of type 'b1', and a matrix holds numbers" : "a single number, not a matrix");
    }
    return PresentExtent(header, file);
}

void RequireExtent(const std::string& path, const Extent& found, const Extent& needed)
{
    if (found != needed) {
        Refuse("'{}' holds a matrix of {}, where {} is needed", path, ToString(found), ToString(needed));
    }
}

void RequireDeviceBytes(const InputFile& file, const Format& format)
{
    if (file.Bytes() != format.Bytes()) {
        RequireNoForeignSignature(file.Path());
        Refuse("{}", ExplainWrongSize(file.Path(), file.Bytes(), format));
    }
}

/// Fortran order has the axes reversed. Each transposition brings one to its place.
void ReverseAxes(const Matrix& matrix, const std::vector<int64_t>& shape)
{
    const DType type = Bits(matrix.Type()) == 4 ? DType::Uint8 : matrix.Type();
    Extent step = {1, matrix.Count(), 1};
    for (size_t axis = 0; axis + 1 < shape.size() && matrix.Count() > 0; ++axis) {
        step = {shape[axis], step.columns / shape[axis], step.batches * step.rows};
        const Matrix moved = Unpack(matrix.Data(), {type, step, Layout::Dn});
        std::memcpy(matrix.Data(), moved.Data(), matrix.Bytes());
    }
}

Matrix ReadElements(InputFile& file, const NpyHeader& header, const Format& format, Reading reading)
{
    const std::string& path = file.Path();
    if (!header.type && reading == Reading::Values) {
        CheckRawBytes(path, header, format.type);
    }
    Matrix matrix(TypeAsRead(path, header.type, format.type, reading), format.extent);
    file.Read(header.dataOffset, matrix.Bytes(), matrix.Data());
    if (header.fortranOrder) {
        ReverseAxes(matrix, header.shape);
    }
    const int64_t bytes = ElementBytes(matrix.Type());
    for (int64_t at = 0; header.bigEndian && at < matrix.Bytes(); at += bytes) {
        std::reverse(matrix.Data() + at, matrix.Data() + at + bytes);
    }
    RequireCodes(matrix, path);
    return matrix;
}

}  // namespace

bool HasHeader(const std::string& path)
{
    RequireNoForeignName(path);
    return LowerCase(path).ends_with(".npy") || IsSafetensors(path);
}

ArrayContents InspectArray(const std::string& path)
{
    InputFile file(path);
    const NpyHeader header = ReadArrayHeader(file);
    return {header.type, header.shape, CheckedExtent(header, file)};
}

DType TypeOfFile(const std::string& path, std::optional<DType> given)
{
    const std::optional<DType> type = given || !HasHeader(path) ? given : InspectArray(path).type;
    if (!type) {
        if (!HasHeader(path)) {
            RequireNoForeignSignature(path);
        }
        Refuse("'{}' does not say what type its elements have; give --dtype", path);
    }
    return *type;
}

void RequireReadable(const std::string& path, const Format& format)
{
    HasHeader(path) ? RequireExtent(path, InspectArray(path).extent, format.extent)
                    : RequireDeviceBytes(InputFile(path), format);
}

Matrix ReadMatrix(const std::string& path, const Format& format, Reading reading, Flushed* flushed)
{
    if (HasHeader(path)) {
        InputFile file(path);
        const NpyHeader header = ReadArrayHeader(file);
        RequireExtent(path, CheckedExtent(header, file), format.extent);
        return ConvertInput(ReadElements(file, header, format, reading), format.type, path, flushed);
    }
    if (format.layout != Layout::Nd || Bits(format.type) == 4) {
        return Unpack(ReadDeviceBytes(path, format).Data(), format);
    }
    InputFile file(path);
    RequireDeviceBytes(file, format);
    Matrix matrix(format.type, format.extent);
    file.Read(0, matrix.Bytes(), matrix.Data());
    return matrix;
}

TensorContents ReadTensor(const std::string& path, std::optional<DType> type)
{
    InputFile file(path);
    const NpyHeader header = ReadArrayHeader(file);
    if (!type && !header.type) {
        Refuse("'{}' does not say what type its elements have; write the type before its name, as in fp8_e4m3:FILE",
               path);
    }
    const Format format = {type ? *type : *header.type, PresentExtent(header, file)};
    return {ConvertInput(ReadElements(file, header, format, Reading::Values), format.type, path), header.shape,
            header.isBool};
}

Buffer ReadDeviceBytes(const std::string& path, const Format& format)
{
    InputFile file(path);
    RequireDeviceBytes(file, format);
    Buffer device(format.Bytes());
    file.Read(0, device.Bytes(), device.Data());
    return device;
}

std::string FormatArrayHeader(const std::string& path, DType type, const std::vector<int64_t>& shape)
{
    if (!IsSafetensors(path)) {
        return FormatNpyHeader(type, shape);
    }
    const TensorEntry tensor = {std::filesystem::path(path).stem(), SafetensorsName(type), shape,
                                BytesOf(type, ExtentOf(shape).Count())};
    return FormatCheckpointHeader({.tensors = {tensor}});
}

void WriteArray(OutputFile& file, const Matrix& matrix)
{
    if (matrix.Type() == DType::Int4) {
        WriteArray(file, Convert(matrix, DType::Int8));
        return;
    }
    const auto [rows, columns, batches] = matrix.GetExtent();
    file.Write(FormatArrayHeader(file.Path(), matrix.Type(),
                                 batches != 1 ? std::vector{batches, rows, columns} : std::vector{rows, columns}));
    file.Write(matrix.View());
}

void WriteMatrix(OutputFile& file, const Matrix& matrix, const Format& format)
{
    HasHeader(file.Path()) ? WriteArray(file, matrix) : file.Write(Pack(matrix, format).View());
}

}  // namespace cubelab::data
