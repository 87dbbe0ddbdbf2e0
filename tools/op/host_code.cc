#include "tools/op/host_code.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <mutex>
#include <numeric>
#include <set>

#include "model/report/source_location.h"
#include "sdk/host/op/log_record.h"
#include "sdk/host/op/platform_info.h"
#include "tools/data/refuse.h"
#include "tools/op/attribute.h"
#include "tools/op/crash_guard.h"

namespace cubelab::op {
namespace {

// The card's buffer is as large as the kernel's largest struct, which is known only once the kernel is built.
constexpr size_t LEAST_TILING_CAPACITY = size_t{256} << 10;

std::mutex loadersMutex;
std::set<std::string> loaders;

gert::Shape ShapeOf(const std::optional<Extents>& extents)
{
    gert::Shape shape;
    for (const int64_t extent : extents.value_or(Extents())) {
        shape.AppendDim(extent);
    }
    return shape;
}

gert::Tensor Describe(const Tensor& tensor, const Parameter& parameter)
{
    gert::StorageShape shape;
    shape.MutableOriginShape() = ShapeOf(tensor.shape);
    shape.MutableStorageShape() = ShapeOf(tensor.storageShape);
    const ge::Format origin = tensor.format == ge::FORMAT_FRACTAL_NZ ? ge::FORMAT_ND : *tensor.format;
    void* values = parameter.byValue ? const_cast<void*>(tensor.values) : nullptr;
    return {shape,
            {origin, *tensor.format, {}},
            values != nullptr ? gert::kOnHost : gert::kOnDeviceHbm,
            *tensor.type,
            values};
}

Node MakeNode(const Definition& definition, const Call& call)
{
    Node node = {definition.name.c_str()};
    for (size_t index = 0; index < call.inputs.size(); ++index) {
        node.inputs.places.emplace_back(node.inputs.tensors.size(), call.inputs[index].size());
        for (const Tensor& tensor : call.inputs[index]) {
            node.inputs.tensors.push_back(Describe(tensor, definition.inputs[index]));
        }
    }
    for (size_t index = 0; index < call.outputs.size(); ++index) {
        // Unlike an input, an output that is absent keeps its place.
        const auto [type, format] = call.combination.parameters[call.inputs.size() + index];
        const std::vector<Tensor> absent = {{type, Extents{0}, format, Extents{0}}};
        const std::vector<Tensor>& tensors = call.outputs[index].empty() ? absent : call.outputs[index];
        node.outputs.places.emplace_back(node.outputs.tensors.size(), tensors.size());
        for (const Tensor& tensor : tensors) {
            node.outputs.tensors.push_back(Describe(tensor, definition.outputs[index]));
            node.outputs.tensors.back().SetExist(!call.outputs[index].empty());
        }
    }
    std::vector<std::shared_ptr<const void>> attributes;
    for (const std::optional<AttributeValue>& value : call.attributes) {
        attributes.push_back(HostForm(*value, definition.hasOwnAclnn));
    }
    for (const AttributeValue& value : definition.functions.privateAttributes) {
        attributes.push_back(HostForm(value, definition.hasOwnAclnn));
    }
    node.attributes = gert::RuntimeAttrs(std::move(attributes));
    return node;
}

std::string Spell(const LogEntry& entry)
{
    const std::string text = boost::trim_copy(std::string(entry.text.GetString()));
    return entry.file == nullptr ? text : fmt::format("{} ({})", text, ToString({entry.file, entry.line}));
}

bool IsFromLoader(const LogEntry& entry)
{
    const std::scoped_lock lock(loadersMutex);
    return entry.file != nullptr && loaders.contains(entry.file);
}

/// Whether the error is logged by the check of the very call that warned. A tiling often asks a library, does without
/// it, and then fails for a cause of its own.
bool Answers(const LogEntry& error, const LogEntry& warning)
{
    constexpr int LONGEST_CHECK = 4;  // in lines
    return error.file != nullptr && std::ranges::any_of(warning.callers, [&](const void* caller) {
               const SourceLocation call = Locate(caller)[0];
               return call.line <= error.line && error.line <= call.line + LONGEST_CHECK &&
                      std::filesystem::path(call.file).filename() == std::filesystem::path(error.file).filename();
           });
}

/// The warning of a library that could not be loaded, if that is the last word before the first error.
const LogEntry* MissedLibrary(const std::vector<LogEntry>& entries)
{
    const auto error = std::ranges::find(entries, LogLevel::Error, &LogEntry::level);
    return error != entries.begin() && IsFromLoader(*std::prev(error)) ? &*std::prev(error) : nullptr;
}

/// The first error is the cause. Its callers then each log one of their own.
std::string Cause(const std::vector<LogEntry>& entries)
{
    const auto error = std::ranges::find(entries, LogLevel::Error, &LogEntry::level);
    const LogEntry* missed = MissedLibrary(entries);
    if (missed != nullptr && (error == entries.end() || Answers(*error, *missed))) {
        return ": for this call it needs a closed library of CANN, which cubelab does not have: " + Spell(*missed) +
               (error == entries.end() ? "" : "\n  and then: " + Spell(*error));
    }
    if (error == entries.end()) {
        return entries.empty() ? ", and logs no cause; ASCEND_SLOG_PRINT_TO_STDOUT=1 with ASCEND_GLOBAL_LOG_LEVEL=0 "
                                 "shows all its messages"
                               : ", after this warning: " + Spell(entries.back());
    }
    // One check may both log its error and report it.
    const auto next = std::find_if(std::next(error), entries.end(), [&](const LogEntry& entry) {
        return entry.level == LogLevel::Error && entry.text.Find(error->text) == std::string::npos;
    });
    return ": " + Spell(*error) + (next == entries.end() ? "" : "\n  and then: " + Spell(*next));
}

/// `work` may read what it has logged so far.
void RunStep(const Definition& definition, std::string_view step,
             const std::function<ge::graphStatus(const std::vector<LogEntry>&)>& work)
{
    const LogCapture log;
    ge::graphStatus status = ge::GRAPH_FAILED;
    if (const std::optional<std::string> crash = CatchCrash([&] { status = work(log.entries); })) {
        data::Refuse("the {} of {} {}", step, definition.name, *crash);
    }
    if (status != ge::GRAPH_SUCCESS) {
        data::Refuse("the {} of {} fails{}", step, definition.name, Cause(log.entries));
    }
}

}  // namespace

std::vector<ge::DataType> InferTypes(const Definition& definition, const Call& call)
{
    Node node = MakeNode(definition, call);
    gert::InferDataTypeContext context(node);
    RunStep(definition, "type inference", [&](const auto&) { return definition.functions.inferType(&context); });
    std::vector<ge::DataType> types;
    for (const gert::AnchorInstanceInfo& place : node.outputs.places) {
        types.push_back(node.outputs.tensors[place.GetInstanceStart()].GetDataType());
    }
    return types;
}

void InferShapes(const Definition& definition, Call& call)
{
    Node node = MakeNode(definition, call);
    gert::InferShapeContext context(node);
    RunStep(definition, "shape inference", [&](const auto&) { return definition.functions.inferShape(&context); });
    for (size_t index = 0; index < call.outputs.size(); ++index) {
        for (size_t member = 0; member < call.outputs[index].size(); ++member) {
            const gert::Shape& inferred = node.outputs.Find(index, member)->GetOriginShape();
            const size_t rank = std::min(inferred.GetDimNum(), gert::Shape::kMaxDimNum);
            std::optional<Extents>& shape = call.outputs[index][member].shape;
            shape = shape.value_or(Extents(&inferred[0], &inferred[0] + rank));
        }
    }
}

Tiling Tile(const Definition& definition, const Call& call)
{
    const Implementation& functions = definition.functions;
    if (functions.tile == nullptr) {
        data::Refuse("no source of {} registers its tiling, with SetTiling or IMPL_OP_OPTILING", definition.name);
    }
    Node node = MakeNode(definition, call);
    fe::PlatFormInfos platform(*definition.chip);
    std::shared_ptr<void> compileInfo;
    if (functions.parse != nullptr) {
        compileInfo = functions.makeCompileInfo();
        gert::TilingParseContext parsing(node, platform, compileInfo.get());
        RunStep(definition, "tiling's parse step", [&](const std::vector<LogEntry>& log) {
            // This step may end by preparing a closed library. A tiling that needs that library fails by itself.
            const ge::graphStatus status = functions.parse(&parsing);
            return MissedLibrary(log) != nullptr ? ge::GRAPH_SUCCESS : status;
        });
    }
    gert::TilingContext context(node, platform, compileInfo.get(),
                                std::max(functions.tilingCapacity, LEAST_TILING_CAPACITY), call.isDeterministic);
    const gert::TilingData& data = *context.GetRawTilingData();
    bool missedLibrary = false;
    RunStep(definition, "tiling", [&](const std::vector<LogEntry>& log) {
        const ge::graphStatus status = functions.tile(&context);
        missedLibrary = std::ranges::any_of(log, IsFromLoader);
        const bool fits = data.GetDataSize() <= data.GetCapacity();
        if (!fits) {
            Log(LogLevel::Error, nullptr, 0, "its data has more bytes than the buffer for it");
        }
        return fits && context.GetTilingKey() != UINT64_MAX ? status : ge::GRAPH_FAILED;
    });
    const size_t count = context.GetWorkspaceNum();
    const size_t* sizes = context.GetWorkspaceSizes(count);
    return {context.GetTilingKey(),
            context.GetBlockDim(),
            static_cast<int64_t>(std::reduce(sizes, sizes + count)),
            {static_cast<const char*>(data.GetData()), data.GetDataSize()},
            missedLibrary};
}

void NoteLoadsLibrary(const std::string& source)
{
    const std::scoped_lock lock(loadersMutex);
    loaders.insert(source);
}

}  // namespace cubelab::op
