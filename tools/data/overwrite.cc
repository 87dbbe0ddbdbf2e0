#include "tools/data/overwrite.h"

#include <algorithm>
#include <filesystem>

#include "tools/data/compare/compare.h"
#include "tools/data/matrix_file.h"
#include "tools/data/refuse.h"
#include "tools/data/repack.h"

namespace cubelab::data {
namespace {

[[noreturn]] void RefuseLoss(const std::string& path, const std::string& loss)
{
    Refuse("'{}' would be replaced with less than it holds: {}. Write to another file, or give --force", path, loss);
}

/// What `read` gives, unless the file is absent, is a device or is not what its name says.
template <class Read>
auto IfReadable(const Read& read) -> std::optional<decltype(read())>
{
    try {
        return read();
    } catch (const std::invalid_argument&) {
        return std::nullopt;
    }
}

std::optional<ArrayContents> ArrayAt(const std::string& path)
{
    return HasHeader(path) ? IfReadable([&] { return InspectArray(path); }) : std::nullopt;
}

/// For a file of which only the size is known.
void RequireBytesKept(const std::string& path, int64_t bytes)
{
    if (const int64_t held = IfReadable([&] { return InputFile(path).Bytes(); }).value_or(0); held > bytes) {
        RefuseLoss(path, fmt::format("it has {} bytes, and would have {}", held, bytes));
    }
}

int64_t CountOf(const TensorEntry& tensor) { return tensor.shape.empty() ? 1 : ExtentOf(tensor.shape).Count(); }

void RequireTensorKept(const std::string& path, const TensorEntry& held, const TensorEntry& next)
{
    if (held.typeName != next.typeName && !(held.Type() && next.Type() && Holds(*next.Type(), *held.Type()))) {
        const auto spelled = [](const TensorEntry& tensor) {
            return tensor.Type() ? NameOf(*tensor.Type()) : std::string_view(tensor.typeName);
        };
        RefuseLoss(path, fmt::format("'{}' is {}, and would be {}", held.name, spelled(held), spelled(next)));
    }
    if (CountOf(held) > CountOf(next)) {
        RefuseLoss(path,
                   fmt::format("'{}' has {} elements, and would have {}", held.name, CountOf(held), CountOf(next)));
    }
}

}  // namespace

bool IsSameFile(const std::string& first, const std::string& second)
{
    std::error_code error;
    return std::filesystem::equivalent(first, second, error);
}

void RequireTypeKept(const std::string& path, DType held, DType type)
{
    if (!Holds(type, held)) {
        RefuseLoss(path, fmt::format("it is {}, and would be {}", NameOf(held), NameOf(type)));
    }
}

void RequireMatrixKept(const std::string& path, DType type, const Extent& extent)
{
    const std::optional<ArrayContents> held = ArrayAt(path);
    if (!held) {
        RequireBytesKept(path, BytesOf(type, extent.Count()));
        return;
    }
    if (held->extent.Count() > extent.Count()) {
        RefuseLoss(path, fmt::format("it is {}, and would be {}", ToString(held->extent), ToString(extent)));
    }
    // int4 is saved as int8, so the values decide.
    if (type == DType::Int4 && held->type == DType::Int8 &&
        IfReadable([&] { return ReadMatrix(path, {type, held->extent}); })) {
        return;
    }
    RequireTypeKept(path, held->type.value_or(type), type);
}

void RequireMxKeeps(const std::string& path, const ElementType& type, Operand operand)
{
    const std::optional<ArrayContents> held = ArrayAt(path);
    if (!held || !held->type) {
        return;
    }
    const Matrix values = ReadMatrix(path, {*held->type, held->extent});
    const MxMatrix quantized = QuantizeMx(values, type.stored, operand);
    if (!AreEqual(DequantizeMx(quantized.elements, quantized.scales, operand, DType::Fp32), values)) {
        RefuseLoss(path, fmt::format("its values are finer than {} keeps", type.name));
    }
}

void RequireNoCheckpointAt(const std::string& path)
{
    const auto read = [&] {
        InputFile file(path);
        return ReadCheckpointHeader(file).tensors;
    };
    const auto held = IsSafetensors(path) ? IfReadable(read) : std::nullopt;
    for (const TensorEntry& tensor : held.value_or(std::vector<TensorEntry>())) {
        if (tensor.name != std::filesystem::path(path).stem()) {
            Refuse("'{}' is a checkpoint, and its tensor '{}' would be gone; write to another file", path, tensor.name);
        }
    }
}

void RequireTensorsKept(const std::string& path, const CheckpointHeader& successor, bool evenPacked)
{
    const std::optional<CheckpointHeader> stored = IfReadable([&] {
        InputFile file(path);
        return ReadCheckpointHeader(file);
    });
    if (stored && stored->metadata.contains(PACKING_RECORD) && !evenPacked) {
        return;
    }
    const std::optional<CheckpointHeader> held = stored ? IfReadable([&] { return LogicalHeader(*stored); }) : stored;
    std::map<std::string_view, const TensorEntry*> successors;
    int64_t bytes = 0;
    for (const TensorEntry& tensor : successor.tensors) {
        successors[tensor.name] = &tensor;
        bytes += tensor.bytes;
    }
    if (!held) {
        RequireBytesKept(path, bytes);
        return;
    }
    for (const TensorEntry& tensor : held->tensors) {
        if (!successors.contains(tensor.name)) {
            RefuseLoss(path, fmt::format("its tensor '{}' would be gone", tensor.name));
        }
        RequireTensorKept(path, tensor, *successors[tensor.name]);
    }
    for (const auto& [key, value] : held->metadata) {
        if (!successor.metadata.contains(key)) {
            RefuseLoss(path, fmt::format("its metadata '{}' would be gone", key));
        }
    }
}

}  // namespace cubelab::data
