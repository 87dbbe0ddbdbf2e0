#include "tools/op/run.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "acl/acl.h"
#include "model/runtime/attached.h"
#include "model/timing/recorder.h"
#include "tools/data/refuse.h"
#include "tools/op/attribute.h"
#include "tools/op/launch.h"

namespace cubelab::op {
namespace {

Tensor TensorOf(const Argument& argument)
{
    if (!argument.array) {
        return {argument.type, argument.shape, argument.format};
    }
    const Array& array = *argument.array;
    return {array.type, argument.shape.value_or(array.shape), argument.format,
            argument.shape ? std::optional(array.shape) : std::nullopt, array.elements.Data()};
}

void AddTensors(const Definition& definition, const std::string& name, const std::vector<Argument>& arguments,
                Call& call)
{
    const std::optional<size_t> input = Find(definition.inputs, name);
    const std::optional<size_t> output = Find(definition.outputs, name);
    if (!input && !output) {
        std::vector<std::string> names;
        std::ranges::transform(definition.inputs, std::back_inserter(names), &Parameter::Name);
        std::ranges::transform(definition.outputs, std::back_inserter(names), &Parameter::Name);
        data::Refuse("{} has no input or output '{}'; it has {}", definition.name, name, fmt::join(names, ", "));
    }
    if (!input && !definition.outputs[*output].IsList() && arguments.size() != 1 &&
        !(arguments.empty() && definition.outputs[*output].IsOptional())) {
        if (arguments.empty()) {
            data::Refuse("the output {} is not optional", name);
        }
        data::Refuse("the output {} is one tensor, and {} are given", name, arguments.size());
    }
    std::vector<Tensor>& tensors = input ? call.inputs[*input] : call.outputs[*output];
    tensors.clear();
    for (const Argument& argument : arguments) {
        if (input && !argument.array) {
            data::Refuse("the input {} needs values", name);
        }
        tensors.push_back(TensorOf(argument));
    }
}

void AddAttribute(const Definition& definition, const std::string& name, const std::string& text, Call& call)
{
    // Some of CANN's own operators declare their attributes only in its closed graph library.
    if (definition.attributes.empty()) {
        if (name != "attributes") {
            data::Refuse(
                "{} has no attribute '{}'; it has none. If its host code reads some all the same, give their values "
                "in order, as a list named attributes",
                definition.name, name);
        }
        std::ranges::copy(ParseUnlistedAttributes(text), std::back_inserter(call.attributes));
        return;
    }
    std::vector<std::string> names;
    for (const AttributeFacts& attribute : definition.attributes) {
        if (attribute.name == name.c_str()) {
            call.attributes[names.size()] = ParseAttribute(attribute, text);
            return;
        }
        names.emplace_back(attribute.name.GetString());
    }
    data::Refuse("{} has no attribute '{}'; it has {}", definition.name, name, fmt::join(names, ", "));
}

/// One tensor in GM.
class Resident {
public:
    Resident(const Tensor& tensor, const Array* given)
        : tensor_(tensor), given_(given), memory_(Allocate(tensor.Bytes(), Contents::Undefined))
    {
        if (given != nullptr) {
            const bool isLaidOut = IsLaidOut(*given, tensor);
            packed_ = isLaidOut ? data::Buffer() : ToDevice(*given, tensor);
            before_ = isLaidOut ? given->elements.View() : packed_.View();
            CurrentDevice().HostCopy(memory_.get(), before_.data(), std::ssize(before_), nullptr);
        }
    }

    void* Address() const { return memory_.get(); }

    bool HasChanged() const
    {
        return given_ != nullptr && before_ != std::string_view(static_cast<char*>(Address()), before_.size());
    }

    Array Download(const std::optional<Extents>& shapeFromKernel = {}) const
    {
        Tensor tensor = tensor_;
        if (shapeFromKernel) {
            tensor.shape = tensor.storageShape = shapeFromKernel;
            if (tensor.Bytes() > tensor_.Bytes()) {
                data::Refuse("the kernel gives the shape {} to an output with room for {}", Spell(*tensor.shape),
                             Spell(*tensor_.shape));
            }
        }
        const data::Buffer bytes(tensor.Bytes());
        CurrentDevice().HostCopy(bytes.Data(), Address(), bytes.Bytes(), nullptr);
        return FromDevice(bytes, tensor, given_ != nullptr && !shapeFromKernel ? given_->shape : *tensor.shape);
    }

private:
    Tensor tensor_;
    const Array* given_;
    DeviceMemory memory_;
    data::Buffer packed_;
    std::string_view before_;
};

/// By name, which an output shares with the input that it overwrites.
using Residents = std::map<std::string, std::vector<Resident>>;

SideAddresses Upload(const std::vector<Parameter>& parameters, const Side& side, const Request& request,
                     Residents& residents)
{
    SideAddresses addresses(side.size());
    for (size_t index = 0; index < side.size(); ++index) {
        const auto given = request.tensors.find(parameters[index].Name());
        std::vector<Resident>& own = residents[parameters[index].Name()];
        for (size_t member = 0; member < side[index].size(); ++member) {
            if (member == own.size()) {
                const bool hasArray =
                    given != request.tensors.end() && member < given->second.size() && given->second[member].array;
                own.emplace_back(side[index][member], hasArray ? &*given->second[member].array : nullptr);
            }
            addresses[index].push_back(own[member].Address());
        }
    }
    return addresses;
}

void Download(const Definition& definition, const Residents& residents, const std::map<size_t, Extents>& shapes,
              Outcome& outcome)
{
    for (size_t index = 0; index < definition.outputs.size(); ++index) {
        const std::string name = definition.outputs[index].Name();
        std::vector<Array>& arrays = outcome.outputs[name];
        for (const Resident& resident : residents.at(name)) {
            arrays.push_back(
                resident.Download(shapes.contains(index) ? std::optional(shapes.at(index)) : std::nullopt));
        }
    }
    for (const Parameter& input : definition.inputs) {
        const std::vector<Resident>& own = residents.at(input.Name());
        for (size_t member = 0; member < own.size(); ++member) {
            if (own[member].HasChanged()) {
                outcome.changedInputs.emplace(std::pair(input.Name(), member), own[member].Download());
            }
        }
    }
}

}  // namespace

Plan MakePlan(const Definition& definition, const Request& request)
{
    Plan plan = {Call(definition)};
    Call& call = plan.call;
    call.isDeterministic = request.isDeterministic;
    // A list of outputs that the user says nothing of is as long as the first list of inputs.
    const auto firstList = std::ranges::find_if(definition.inputs, &Parameter::IsList);
    const auto listed =
        firstList == definition.inputs.end() ? request.tensors.end() : request.tensors.find(firstList->Name());
    for (size_t index = 0; listed != request.tensors.end() && index < call.outputs.size(); ++index) {
        call.outputs[index].resize(definition.outputs[index].IsList() ? std::max<size_t>(listed->second.size(), 1) : 1);
    }
    for (const auto& [name, arguments] : request.tensors) {
        AddTensors(definition, name, arguments, call);
    }
    for (const auto& [name, text] : request.attributes) {
        AddAttribute(definition, name, text, call);
    }
    Complete(definition, call);
    if (NeedsLaunch(definition, call)) {
        plan.tiling = Tile(definition, call);
    }
    return plan;
}

Outcome Run(const Definition& definition, const Request& request, const Plan& plan, const Kernel* kernel)
{
    Outcome outcome;
    // It has to see the allocations.
    const Attached<timing::Recorder> recorder(
        [&](const LaunchInfo&, std::optional<timing::Trace> trace) { outcome.trace = std::move(trace); });
    Residents residents;
    Addresses addresses = {Upload(definition.inputs, plan.call.inputs, request, residents),
                           Upload(definition.outputs, plan.call.outputs, request, residents)};
    std::map<size_t, Extents> shapes;
    if (plan.tiling) {
        const int64_t bytes = plan.tiling->workspaceBytes;
        const DeviceMemory workspace = bytes == 0 ? nullptr : Allocate(bytes, Contents::Undefined);
        addresses.workspace = workspace.get();
        aclrtSetDevice(0);
        const std::shared_ptr<void> reset(nullptr, [](void*) { aclrtResetDevice(0); });
        const Launch launch(definition, plan.call, *plan.tiling, *kernel, addresses, nullptr);
        outcome.wasStopped = aclrtSynchronizeDevice() != ACL_SUCCESS;
        shapes = launch.ShapesFromKernel();
    }
    if (!outcome.wasStopped) {
        Download(definition, residents, shapes, outcome);
    }
    if (outcome.trace) {
        outcome.prediction = Predict(*outcome.trace, request.l2);
    }
    return outcome;
}

}  // namespace cubelab::op
