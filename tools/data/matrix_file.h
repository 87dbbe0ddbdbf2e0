// Matrices in files. A name that ends in .npy holds the logical matrix, and so does a .safetensors file of one tensor.
// Any other holds device bytes with no header.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/data/layout.h"
#include "tools/data/output_file.h"
#include "tools/data/reading.h"

namespace cubelab::data {

/// By the name, so the file need not exist. Refuses the name of a format that is neither read nor written.
bool HasHeader(const std::string& path);

struct ArrayContents {
    std::optional<DType> type;  // none for raw bytes
    std::vector<int64_t> shape;
    Extent extent;

    /// The axes that make the batch.
    std::vector<int64_t> BatchAxes() const { return {shape.begin(), shape.end() - std::min<size_t>(shape.size(), 2)}; }
};

/// Reads the header alone. Refuses a file whose size does not agree with it, and one that has no matrix.
ArrayContents InspectArray(const std::string& path);

/// The type of a file's elements: `given`, or else what its header says. Refuses when neither is known.
DType TypeOfFile(const std::string& path, std::optional<DType> given);

/// Refuses a file that ReadMatrix would refuse for its size or shape.
void RequireReadable(const std::string& path, const Format& format);

/// The elements of a file with a header are converted to the format's type, as ConvertInput does.
Matrix ReadMatrix(const std::string& path, const Format& format, Reading reading = Reading::Values,
                  Flushed* flushed = nullptr);

struct TensorContents {
    Matrix elements;
    std::vector<int64_t> shape;
    bool isBool;
};

/// A file with a header, of any shape, and of truth values too. With a `type`, its elements are converted.
TensorContents ReadTensor(const std::string& path, std::optional<DType> type);

/// A file with no header, which must have the format's size.
Buffer ReadDeviceBytes(const std::string& path, const Format& format);

/// What goes before the elements, in the format that `path` names. A .safetensors file names its tensor after itself.
std::string FormatArrayHeader(const std::string& path, DType type, const std::vector<int64_t>& shape);

/// Both are whole or not at all, once the caller finishes the file. An array has two axes, or three for a batch, and
/// int4 is saved in it as int8.
void WriteArray(OutputFile& file, const Matrix& matrix);
void WriteMatrix(OutputFile& file, const Matrix& matrix, const Format& format);

}  // namespace cubelab::data
