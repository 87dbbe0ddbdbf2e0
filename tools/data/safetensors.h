// The header of a .safetensors checkpoint.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "model/numeric/dtype.h"
#include "tools/data/input_file.h"

namespace cubelab::data {

/// The key of the metadata in which cubelab pack records what it did.
inline constexpr const char* PACKING_RECORD = "cubelab.packed";

struct TensorEntry {
    std::string name;
    std::string typeName;  // as the format spells it
    std::vector<int64_t> shape;
    int64_t bytes = 0;

    /// None for a type that cubelab does not know, which can still be copied.
    std::optional<DType> Type() const;
};

struct CheckpointHeader {
    std::map<std::string, std::string> metadata;
    std::vector<TensorEntry> tensors;  // in the order of their data, which has no gaps
    int64_t dataOffset = 0;
};

bool IsSafetensors(const std::string& path);

/// Refuses a header that is damaged, or that does not agree with the size of the file.
CheckpointHeader ReadCheckpointHeader(InputFile& file);

/// Refuses anything but a list of whole numbers, none negative.
std::vector<int64_t> Sizes(const nlohmann::json& entry, const char* key);

std::string FormatCheckpointHeader(const CheckpointHeader& header);

/// Refuses a type that the format has no name for.
std::string SafetensorsName(DType type);

}  // namespace cubelab::data
