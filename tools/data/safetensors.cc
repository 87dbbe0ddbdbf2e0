#include "tools/data/safetensors.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/data/element_type.h"
#include "tools/data/matrix.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

using nlohmann::json;

constexpr int64_t LENGTH_BYTES = 8;
constexpr uint64_t LONGEST_HEADER = 100'000'000;  // the format's own limit
constexpr std::string_view METADATA = "__metadata__";

/// With the offset of its data.
std::pair<int64_t, TensorEntry> ReadEntry(const std::string& name, const json& entry)
{
    const std::vector<int64_t> offsets = Sizes(entry, "data_offsets");
    if (offsets.size() != 2 || offsets[0] > offsets[1]) {
        Refuse("its data_offsets are not a start and an end");
    }
    const TensorEntry tensor = {name, entry.at("dtype"), Sizes(entry, "shape"), offsets[1] - offsets[0]};
    const int64_t count = tensor.shape.empty() ? 1 : ExtentOf(tensor.shape).Count();
    if (const std::optional<DType> type = tensor.Type(); type && BytesOf(*type, count) != tensor.bytes) {
        Refuse("its shape takes {} bytes, but its data_offsets span {}", BytesOf(*type, count), tensor.bytes);
    }
    return {offsets[0], tensor};
}

CheckpointHeader Parse(const std::string& text, int64_t dataBytes)
{
    const json root = json::parse(text);
    if (!root.is_object()) {
        Refuse("its header is not a JSON object");
    }
    CheckpointHeader header;
    std::vector<std::pair<int64_t, TensorEntry>> entries;
    for (const auto& item : root.items()) {
        if (item.key() != METADATA) {
            entries.push_back(About(item.key(), [&] { return ReadEntry(item.key(), item.value()); }));
        } else if (!item.value().is_null()) {
            item.value().get_to(header.metadata);
        }
    }
    std::ranges::sort(entries, {},
                      [](const auto& entry) { return std::tie(entry.first, entry.second.bytes, entry.second.name); });
    int64_t end = 0;
    for (auto& [offset, tensor] : entries) {
        if (offset != end) {
            Refuse("the data of '{}' starts at {}, where the tensor before it ends at {}", tensor.name, offset, end);
        }
        end += tensor.bytes;
        header.tensors.push_back(std::move(tensor));
    }
    if (end != dataBytes) {
        Refuse("it is {}: its header describes {} bytes of data, and {} follow",
               end > dataBytes ? "truncated" : "too long", end, dataBytes);
    }
    return header;
}

}  // namespace

std::vector<int64_t> Sizes(const json& entry, const char* key)
{
    const json& list = entry.at(key);
    if (!list.is_array() || !std::ranges::all_of(list, [](const json& size) {
            return size.is_number_unsigned() && size.get<int64_t>() >= 0;
        })) {
        Refuse("its {} is not a list of sizes", key);
    }
    return list;
}

std::optional<DType> TensorEntry::Type() const { return FindByCode(&FileCodes::safetensors, typeName); }

bool IsSafetensors(const std::string& path) { return LowerCase(path).ends_with(".safetensors"); }

CheckpointHeader ReadCheckpointHeader(InputFile& file)
{
    uint64_t length = 0;
    file.Read(0, LENGTH_BYTES, &length);
    if (length > std::min<uint64_t>(LONGEST_HEADER, file.Bytes() - LENGTH_BYTES)) {
        Refuse("'{}' is truncated, or is not a .safetensors file: it has {} bytes, and its header claims {}",
               file.Path(), file.Bytes(), length);
    }
    std::string text(length, '\0');
    file.Read(LENGTH_BYTES, std::ssize(text), text.data());
    const int64_t dataOffset = LENGTH_BYTES + std::ssize(text);
    try {
        CheckpointHeader header = About(file.Path(), [&] { return Parse(text, file.Bytes() - dataOffset); });
        header.dataOffset = dataOffset;
        return header;
    } catch (const json::exception& error) {
        Refuse("'{}' has a damaged header: {:.200}", file.Path(), error.what());
    }
}

std::string FormatCheckpointHeader(const CheckpointHeader& header)
{
    // In the order and the spelling of the format's own writer, so that a checkpoint can come back byte for byte.
    std::string text =
        header.metadata.empty() ? "" : fmt::format(R"(,"{}":{})", METADATA, json(header.metadata).dump());
    int64_t offset = 0;
    for (const TensorEntry& tensor : header.tensors) {
        text += fmt::format(R"(,{}:{{"dtype":{},"shape":{},"data_offsets":[{},{}]}})",
                            json(tensor.name).dump(-1, ' ', false, json::error_handler_t::replace),
                            json(tensor.typeName).dump(), json(tensor.shape).dump(), offset, offset + tensor.bytes);
        offset += tensor.bytes;
    }
    text = "{" + text.erase(0, 1) + "}";
    const int64_t length = RoundUp(std::ssize(text), LENGTH_BYTES);
    text.resize(length, ' ');
    return std::string(reinterpret_cast<const char*>(&length), LENGTH_BYTES) + text;
}

std::string SafetensorsName(DType type)
{
    const std::string_view code = CodesOf(type).safetensors;
    if (code.empty()) {
        Refuse("a .safetensors file cannot hold {}", NameOf(type));
    }
    return std::string(code);
}

}  // namespace cubelab::data
