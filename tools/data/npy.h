// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/numeric/dtype.h"
#include "tools/data/input_file.h"

namespace cubelab::data {

struct NpyHeader {
    // NumPy lacks bf16 and the narrower types. ml_dtypes saves them as raw bytes, and so do we: two raw bytes are bf16,
    // and one has no type, unless our comment after the header's dictionary names it. NumPy skips that comment.
    std::optional<DType> type;
    bool fromMlDtypes = false;  // of raw bytes: it alone gives them a byte order
    bool isBool = false;        // the type is then uint8
    std::vector<int64_t> shape;
    bool fortranOrder = false;
    bool bigEndian = false;
    int64_t dataOffset = 0;
};

/// Refuses a file that is not .npy, or whose elements are not plain numbers.
NpyHeader ReadNpyHeader(InputFile& file);

/// What goes before little-endian elements in C order.
std::string FormatNpyHeader(DType type, const std::vector<int64_t>& shape, bool isBool = false);

}  // namespace cubelab::data
