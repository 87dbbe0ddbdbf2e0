// Matrices in files. A name that ends in .npy holds the logical matrix; any other holds device bytes with no header.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/data/layout.h"
#include "tools/data/output_file.h"

namespace cubelab::data {

bool IsNpy(const std::string& path);

struct NpyContents {
    std::optional<DType> type;  // none for raw bytes
    std::vector<int64_t> shape;
    Extent extent;

    /// The axes that make the batch.
    std::vector<int64_t> BatchAxes() const { return {shape.begin(), shape.end() - std::min<size_t>(shape.size(), 2)}; }
};

/// Reads the header alone. Refuses a file whose size does not agree with it, and one that has no matrix.
NpyContents InspectNpy(const std::string& path);

/// The type of a file's elements: `given`, or else what its header says. Refuses when neither is known.
DType TypeOfFile(const std::string& path, std::optional<DType> given);

/// The type of a .npy file's elements to someone who wants `wanted`. For a float type that NumPy lacks, raw bytes and
/// integers of its width are its bits.
DType TypeInFile(const std::string& path, std::optional<DType> declared, DType wanted);

/// Refuses a 4-bit matrix whose bytes hold two elements each.
void RequireCodes(const Matrix& matrix, const std::string& name);

/// Refuses a file that ReadMatrix would refuse for its size or shape.
void RequireReadable(const std::string& path, const Format& format);

/// The elements of a .npy file are converted to the format's type, as Convert does.
Matrix ReadMatrix(const std::string& path, const Format& format);

/// A file with no header, which must have the format's size.
Buffer ReadDeviceBytes(const std::string& path, const Format& format);

/// Both are whole or not at all, once the caller finishes the file. With no `shape`, a .npy file has two axes, or
/// three for a batch. int4 is saved there as int8.
void WriteNpy(OutputFile& file, const Matrix& matrix, std::vector<int64_t> shape = {});
void WriteMatrix(OutputFile& file, const Matrix& matrix, const Format& format);

}  // namespace cubelab::data
