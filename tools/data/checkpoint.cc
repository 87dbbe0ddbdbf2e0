#include <fnmatch.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/data/convert.h"
#include "tools/data/output_file.h"
#include "tools/data/overwrite.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"
#include "tools/data/repack.h"
#include "tools/data/safetensors.h"

namespace cubelab::data {
namespace {

using nlohmann::json;

constexpr int64_t COPY_BYTES = 4 * MIB;

struct Change {
    Format from;
    Format to;
};

/// How a tensor changes, if at all. The entry is updated to match, but for its size.
using Planner = std::function<std::optional<Change>(TensorEntry& tensor)>;

void Copy(InputFile& input, int64_t offset, int64_t bytes, OutputFile& output)
{
    std::string part;
    for (int64_t done = 0; done < bytes; done += std::ssize(part)) {
        part.resize(std::min(COPY_BYTES, bytes - done));
        input.Read(offset + done, std::ssize(part), part.data());
        output.Write(part);
    }
}

Matrix ReadAt(InputFile& input, int64_t offset, const Format& format)
{
    const Buffer bytes(format.Bytes());
    input.Read(offset, bytes.Bytes(), bytes.Data());
    return Unpack(bytes.Data(), format);
}

/// A matrix of the batch at a time, or as many as make a part.
Flushed Apply(Change change, InputFile& input, int64_t offset, OutputFile& output)
{
    Flushed flushed;
    const int64_t batches = change.from.extent.batches;
    const int64_t most =
        DivideUp(COPY_BYTES, std::max<int64_t>(change.from.Bytes() / std::max<int64_t>(batches, 1), 1));
    for (int64_t done = 0; done < batches && change.from.Bytes() > 0; done += most) {
        change.from.extent.batches = change.to.extent.batches = std::min(most, batches - done);
        Matrix matrix = ReadAt(input, offset, change.from);
        offset += change.from.Bytes();
        if (change.to.type != change.from.type) {
            matrix = Convert(matrix, change.to.type, &flushed);
        }
        output.Write(Pack(matrix, change.to).View());
    }
    return flushed;
}

/// `finish` may refuse, or change the metadata, once every tensor is planned. Gives what each change flushed.
std::vector<Flushed> Rewrite(InputFile& input, const CheckpointHeader& header, const std::string& path,
                             const Planner& plan, const std::function<void(CheckpointHeader&)>& finish)
{
    CheckpointHeader changed = header;
    std::vector<std::optional<Change>> changes;
    int64_t total = 0;
    for (TensorEntry& tensor : changed.tensors) {
        About(tensor.name, [&] {
            if (const std::optional<Change>& change = changes.emplace_back(plan(tensor))) {
                if (change->from.Bytes() != tensor.bytes) {
                    Refuse("it has {} bytes, but {} takes {}", tensor.bytes, ToString(change->from),
                           change->from.Bytes());
                }
                tensor.bytes = change->to.Bytes();
            }
        });
        total += tensor.bytes;
    }
    finish(changed);
    OutputFile output(path, total);
    output.Write(FormatCheckpointHeader(changed));
    int64_t offset = header.dataOffset;
    std::vector<Flushed> flushed;
    for (size_t i = 0; i < changes.size(); offset += header.tensors[i++].bytes) {
        if (const std::optional<Change>& change = changes[i]) {
            flushed.push_back(About(header.tensors[i].name, [&] { return Apply(*change, input, offset, output); }));
        } else {
            Copy(input, offset, header.tensors[i].bytes, output);
        }
    }
    output.Finish();
    return flushed;
}

bool IsChosen(const TensorEntry& tensor, const std::vector<std::string>& patterns)
{
    if (patterns.empty()) {
        return tensor.shape.size() == 2 || tensor.shape.size() == 3;
    }
    return tensor.shape.size() >= 2 && std::ranges::any_of(patterns, [&](const std::string& pattern) {
               return fnmatch(pattern.c_str(), tensor.name.c_str(), 0) == 0;
           });
}

}  // namespace

std::vector<Repacked> PackCheckpoint(const RepackRequest& request)
{
    InputFile input(request.input);
    const CheckpointHeader header = ReadCheckpointHeader(input);
    if (header.metadata.contains(PACKING_RECORD)) {
        Refuse("'{}' is packed already; unpack it first", request.input);
    }
    std::vector<Repacked> packed;
    json record = json::object();
    const auto plan = [&](TensorEntry& tensor) -> std::optional<Change> {
        const std::optional<DType> type = tensor.Type();
        if (!type || !IsChosen(tensor, request.only)) {
            return std::nullopt;
        }
        const Format to = {request.type && IsFloat(*type) ? request.type->stored : *type, ExtentOf(tensor.shape),
                           request.layout.value_or(Layout::Nz), request.c0};
        record[tensor.name] = {{"layout", Name(to.layout)}, {"c0", to.GetC0()}, {"shape", tensor.shape}};
        tensor.typeName = SafetensorsName(to.type);
        tensor.shape.resize(tensor.shape.size() - 2);
        std::ranges::copy(to.DeviceShape(), std::back_inserter(tensor.shape));
        packed.push_back({tensor.name, to});
        return Change{{*type, to.extent}, to};
    };
    const auto finish = [&](CheckpointHeader& changed) {
        if (packed.empty()) {
            Refuse("'{}' has no matrix{}", request.input, request.only.empty() ? "" : " whose name fits --only");
        }
        changed.metadata[PACKING_RECORD] = record.dump();
        // An earlier output may be replaced freely, and an original may not.
        if (!request.force) {
            RequireTensorsKept(request.output, LogicalHeader(changed), false);
        }
    };
    const std::vector<Flushed> flushed = Rewrite(input, header, request.output, plan, finish);
    for (size_t i = 0; i < packed.size(); ++i) {
        packed[i].flushed = flushed[i];
        flushed[i].Report(packed[i].name, NameOf(packed[i].format.type));
    }
    return packed;
}

std::vector<Repacked> UnpackCheckpoint(const RepackRequest& request)
{
    InputFile input(request.input);
    const CheckpointHeader header = ReadCheckpointHeader(input);
    if (!header.metadata.contains(PACKING_RECORD)) {
        Refuse("'{}' records no packed tensors: cubelab pack did not write it", request.input);
    }
    if (request.type || request.c0 != 0 || !request.only.empty()) {
        Refuse("a checkpoint records how it is packed, so it takes none of --dtype, --c0 and --only");
    }
    std::vector<Repacked> unpacked;
    try {
        const json record = json::parse(header.metadata.at(PACKING_RECORD));
        const auto plan = [&](TensorEntry& tensor) -> std::optional<Change> {
            const std::optional<DType> type = tensor.Type();
            if (!record.contains(tensor.name)) {
                return std::nullopt;
            }
            const json& entry = record[tensor.name];
            tensor.shape = Sizes(entry, "shape");
            const int32_t c0 =
                entry.at("c0").is_number_unsigned() && entry["c0"] <= INT32_MAX ? entry["c0"].get<int32_t>() : 0;
            if (!type || tensor.shape.size() < 2 || c0 < 2 || c0 % 2 != 0) {
                Refuse("the record of its packing is damaged");
            }
            const Format from = {*type, ExtentOf(tensor.shape), FindLayout(entry.at("layout").get<std::string>()), c0};
            if (request.layout.value_or(from.layout) != from.layout) {
                Refuse("it is packed as {}, not as --layout says", Name(from.layout));
            }
            unpacked.push_back({tensor.name, from});
            return Change{from, {from.type, from.extent}};
        };
        Rewrite(input, header, request.output, plan, [&](CheckpointHeader& changed) {
            changed.metadata.erase(PACKING_RECORD);
            if (!request.force) {
                RequireTensorsKept(request.output, changed, true);
            }
        });
    } catch (const json::exception& error) {
        Refuse("'{}': the record of its packing is damaged: {:.200}", request.input, error.what());
    }
    return unpacked;
}

CheckpointHeader LogicalHeader(CheckpointHeader header)
{
    const auto text = header.metadata.extract(PACKING_RECORD);
    try {
        const json record = text ? json::parse(text.mapped()) : json::object();
        for (TensorEntry& tensor : header.tensors) {
            tensor.shape = record.contains(tensor.name) ? Sizes(record[tensor.name], "shape") : tensor.shape;
        }
    } catch (const json::exception& error) {
        Refuse("the record of its packing is damaged: {:.200}", error.what());
    }
    return header;
}

}  // namespace cubelab::data
