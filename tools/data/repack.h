// What `cubelab pack` and `unpack` do, from file to file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/data/element_type.h"
#include "tools/data/mx.h"
#include "tools/data/reading.h"
#include "tools/data/safetensors.h"

namespace cubelab::data {

struct RepackRequest {
    std::string input;
    std::string output;
    std::optional<Layout> layout;  // nz, unless a checkpoint records another
    std::optional<ElementType> type;
    std::optional<Extent> extent;
    int64_t c0 = 0;
    Reading reading = Reading::Values;
    bool force = false;  // the output may replace a file that holds more

    // For MX types
    std::string scales;
    Operand operand = Operand::A;
    std::optional<Layout> scaleLayout;

    std::vector<std::string> only;  // patterns, as of a shell, for the names of a checkpoint's tensors
};

/// A matrix that was packed or unpacked.
struct Repacked {
    std::string name;  // of its file or its tensor
    Format format;
    Flushed flushed;
};

/// A .npy output has the shape of Format::DeviceShape, and UnpackFile takes such a file too.
std::vector<Repacked> PackFile(const RepackRequest& request);
std::vector<Repacked> UnpackFile(const RepackRequest& request);

/// A tensor at a time. Tensors of two or three axes are packed, unless `only` says which; the others are copied. The
/// metadata records what unpacking needs.
std::vector<Repacked> PackCheckpoint(const RepackRequest& request);
std::vector<Repacked> UnpackCheckpoint(const RepackRequest& request);

/// With the shapes that the tensors had before they were packed, and without the record. Refuses a damaged record.
CheckpointHeader LogicalHeader(CheckpointHeader header);

}  // namespace cubelab::data
