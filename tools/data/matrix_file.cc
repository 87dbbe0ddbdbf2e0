#include "tools/data/matrix_file.h"

#include <algorithm>
#include <cstring>

#include "tools/data/codebook.h"
#include "tools/data/convert.h"
#include "tools/data/element_type.h"
#include "tools/data/npy.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"
#include "tools/data/wrong_size.h"

namespace cubelab::data {
namespace {

Extent CheckedExtent(const NpyHeader& header, const InputFile& file)
{
    if (header.shape.empty()) {
        Refuse("'{}' holds a single number, not a matrix", file.Path());
    }
    const Extent extent = About(file.Path(), [&] { return ExtentOf(header.shape); });
    const int64_t claimed = extent.Count() * ElementBytes(header.type.value_or(DType::Uint8));
    if (const int64_t present = file.Bytes() - header.dataOffset; present < claimed) {
        Refuse("'{}' is truncated: its header says {}, which is {} bytes, but only {} follow", file.Path(),
               ToString(extent), claimed, present);
    }
    return extent;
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

Matrix ReadNpy(const std::string& path, const Format& format)
{
    InputFile file(path);
    const NpyHeader header = ReadNpyHeader(file);
    RequireExtent(path, CheckedExtent(header, file), format.extent);
    Matrix matrix(TypeInFile(path, header.type, format.type), format.extent);
    file.Read(header.dataOffset, matrix.Bytes(), matrix.Data());
    if (header.fortranOrder) {
        ReverseAxes(matrix, header.shape);
    }
    const int64_t bytes = ElementBytes(matrix.Type());
    for (int64_t at = 0; header.bigEndian && at < matrix.Bytes(); at += bytes) {
        std::reverse(matrix.Data() + at, matrix.Data() + at + bytes);
    }
    RequireCodes(matrix, path);
    if (matrix.Type() == format.type) {
        return matrix;
    }
    return About(path, [&] { return Convert(matrix, format.type); });
}

}  // namespace

bool IsNpy(const std::string& path) { return LowerCase(path).ends_with(".npy"); }

NpyContents InspectNpy(const std::string& path)
{
    InputFile file(path);
    const NpyHeader header = ReadNpyHeader(file);
    return {header.type, header.shape, CheckedExtent(header, file)};
}

DType TypeOfFile(const std::string& path, std::optional<DType> given)
{
    const std::optional<DType> type = given || !IsNpy(path) ? given : InspectNpy(path).type;
    if (!type) {
        const InputFile exists(path);
        Refuse("'{}' does not say what type its elements have; give --dtype", path);
    }
    return *type;
}

DType TypeInFile(const std::string& path, std::optional<DType> declared, DType wanted)
{
    const bool numpyLacksIt = wanted == DType::Bf16 || HasCodebook(wanted);
    if (!declared && !HasCodebook(wanted)) {
        Refuse("'{}' holds raw bytes, which cannot be read as {}", path, NameOf(wanted));
    }
    const bool bits = declared && numpyLacksIt && IsFloat(wanted) && !IsFloat(*declared) &&
                      ElementBytes(*declared) == ElementBytes(wanted);
    return bits ? wanted : declared.value_or(wanted);
}

void RequireCodes(const Matrix& matrix, const std::string& name)
{
    if (Bits(matrix.Type()) == 4 && std::ranges::any_of(matrix.View(), [](uint8_t code) { return code > 0xf; })) {
        Refuse("'{}' has bytes above 15, but a logical matrix holds one {} code in each byte", name,
               NameOf(matrix.Type()));
    }
}

void RequireReadable(const std::string& path, const Format& format)
{
    IsNpy(path) ? RequireExtent(path, InspectNpy(path).extent, format.extent)
                : RequireDeviceBytes(InputFile(path), format);
}

Matrix ReadMatrix(const std::string& path, const Format& format)
{
    if (IsNpy(path)) {
        return ReadNpy(path, format);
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

Buffer ReadDeviceBytes(const std::string& path, const Format& format)
{
    InputFile file(path);
    RequireDeviceBytes(file, format);
    Buffer device(format.Bytes());
    file.Read(0, device.Bytes(), device.Data());
    return device;
}

void WriteNpy(OutputFile& file, const Matrix& matrix, std::vector<int64_t> shape)
{
    if (matrix.Type() == DType::Int4) {
        WriteNpy(file, Convert(matrix, DType::Int8), std::move(shape));
        return;
    }
    if (const auto [rows, columns, batches] = matrix.GetExtent(); shape.empty()) {
        shape = batches != 1 ? std::vector{batches, rows, columns} : std::vector{rows, columns};
    }
    file.Write(FormatNpyHeader(matrix.Type(), shape));
    file.Write(matrix.View());
}

void WriteMatrix(OutputFile& file, const Matrix& matrix, const Format& format)
{
    IsNpy(file.Path()) ? WriteNpy(file, matrix) : file.Write(Pack(matrix, format).View());
}

}  // namespace cubelab::data
