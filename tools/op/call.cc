#include "tools/op/call.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "tools/data/layout.h"
#include "tools/data/refuse.h"
#include "tools/op/combination.h"
#include "tools/op/element_types.h"
#include "tools/op/host_code.h"

namespace cubelab::op {
namespace {

void RequireInputs(const Definition& definition, const Call& call)
{
    std::vector<std::string> missing;
    for (size_t index = 0; index < call.inputs.size(); ++index) {
        const Parameter& input = definition.inputs[index];
        const std::vector<Tensor>& tensors = call.inputs[index];
        if (tensors.empty() && input.presence.value_or(ops::REQUIRED) == ops::REQUIRED) {
            missing.push_back(input.Name());
        }
        if (tensors.size() > 1 && !input.IsList()) {
            data::Refuse("{} is one tensor, and {} are given", input.Name(), tensors.size());
        }
    }
    if (!missing.empty()) {
        data::Refuse("{} needs the input{} {}", definition.name, missing.size() > 1 ? "s" : "",
                     fmt::join(missing, ", "));
    }
}

void CompleteAttributes(const Definition& definition, Call& call)
{
    for (size_t index = 0; index < definition.attributes.size(); ++index) {
        const AttributeFacts& attribute = definition.attributes[index];
        if (!call.attributes[index] && attribute.isRequired && !attribute.hasDefault) {
            data::Refuse("{} needs the attribute {}", definition.name, attribute.name.GetString());
        }
        call.attributes[index] = call.attributes[index].value_or(attribute.value);
    }
}

/// An output that overwrites an input is that input.
void ShareWithInputs(const Definition& definition, Call& call)
{
    for (size_t index = 0; index < call.outputs.size(); ++index) {
        if (const std::optional<size_t> input = definition.InputOf(index)) {
            call.outputs[index] = call.inputs[*input];
        }
    }
}

void SetStorageShape(Tensor& tensor, const std::string& name)
{
    if (tensor.shape && tensor.shape->size() > gert::Shape::kMaxDimNum) {
        data::Refuse("{} has {} axes, and a tensor at most {}", name, tensor.shape->size(), gert::Shape::kMaxDimNum);
    }
    if (tensor.storageShape || !tensor.shape) {
        return;
    }
    tensor.storageShape = tensor.shape;
    if (tensor.format == ge::FORMAT_FRACTAL_NZ) {
        if (tensor.shape->size() < 2) {
            data::Refuse("{} has the shape {}, and NZ needs two axes", name, Spell(*tensor.shape));
        }
        const data::Format packed = {StoredAs(*tensor.type), data::ExtentOf(*tensor.shape), data::Layout::Nz};
        tensor.storageShape->resize(tensor.shape->size() - 2);
        std::ranges::copy(packed.DeviceShape(), std::back_inserter(*tensor.storageShape));
    }
}

void Apply(const Definition& definition, Call& call)
{
    size_t place = 0;
    for (const auto& [side, parameters] :
         {std::pair{&call.inputs, &definition.inputs}, {&call.outputs, &definition.outputs}}) {
        for (size_t index = 0; index < side->size(); ++index) {
            const auto [type, format] = call.combination.parameters[place++];
            // The vendor's calls pass a list that is left out as one empty tensor.
            if (side == &call.inputs && (*side)[index].empty() && (*parameters)[index].IsList()) {
                (*side)[index].push_back({.shape = Extents{0}, .storageShape = Extents{0}});
            }
            for (Tensor& tensor : (*side)[index]) {
                tensor.type = type;
                tensor.format = format;
                SetStorageShape(tensor, (*parameters)[index].Name());
            }
        }
    }
}

bool OutputsLack(const Call& call, auto Tensor::* member)
{
    return std::ranges::any_of(call.outputs, [&](const std::vector<Tensor>& tensors) {
        return std::ranges::any_of(tensors, [&](const Tensor& tensor) { return !(tensor.*member); });
    });
}

/// For an operator that infers no types. By custom an attribute gives that of its first output.
std::vector<ge::DataType> TypesByAttribute(const Definition& definition, const Call& call)
{
    constexpr std::array NAMES = {"dtype", "dst_type", "dst_dtype", "out_dtype", "output_dtype", "y_dtype"};
    for (size_t index = 0; index < definition.attributes.size() && !call.outputs.empty(); ++index) {
        const int64_t* code = std::get_if<int64_t>(&*call.attributes[index]);
        const std::string_view name = definition.attributes[index].name.GetString();
        if (code != nullptr && *code >= 0 && *code < ge::DT_MAX && std::ranges::count(NAMES, name) != 0) {
            return {static_cast<ge::DataType>(*code)};
        }
    }
    return {};
}

/// Where several combinations take the inputs, the operator's own inference decides between them.
void ChooseCombination(const Definition& definition, Call& call)
{
    const std::vector<Combination> candidates = MatchingCombinations(definition, call);
    call.combination = candidates[0];
    if (!OutputsLack(call, &Tensor::type)) {
        return;
    }
    Call guess = call;
    Apply(definition, guess);
    const std::vector<ge::DataType> inferred =
        definition.functions.inferType != nullptr ? InferTypes(definition, guess) : TypesByAttribute(definition, call);
    Call typed = call;
    for (size_t index = 0; index < inferred.size(); ++index) {
        const std::vector<ge::DataType>& listed = definition.outputs[index].types.codes;
        for (Tensor& tensor : typed.outputs[index]) {
            if (!tensor.type && std::ranges::count(listed, inferred[index]) != 0) {
                tensor.type = inferred[index];
            }
        }
        if (const std::vector<Combination> narrowed = Narrow(definition, typed); !narrowed.empty()) {
            call.combination = narrowed[0];
        } else {
            typed.outputs[index] = call.outputs[index];
        }
    }
}

void CompleteShapes(const Definition& definition, Call& call)
{
    for (size_t index = 0; index < call.outputs.size(); ++index) {
        const Parameter& output = definition.outputs[index];
        const std::optional<size_t> followed = Find(definition.inputs, output.followed.GetString());
        const bool follows =
            followed && (output.following == ops::FollowType::ALL || output.following == ops::FollowType::SHAPE);
        for (size_t member = 0; follows && member < call.outputs[index].size(); ++member) {
            if (Tensor& tensor = call.outputs[index][member]; !tensor.shape && member < call.inputs[*followed].size()) {
                tensor.shape = call.inputs[*followed][member].shape;
            }
        }
    }
    if (definition.functions.inferShape != nullptr && OutputsLack(call, &Tensor::shape)) {
        InferShapes(definition, call);
    }
    for (size_t index = 0; index < call.outputs.size(); ++index) {
        for (const Tensor& tensor : call.outputs[index]) {
            if (!tensor.shape || std::ranges::any_of(*tensor.shape, [](int64_t extent) { return extent < 0; })) {
                data::Refuse("{} {} the shape of its output {}; give that shape", definition.name,
                             tensor.shape ? fmt::format("infers only {} for", Spell(*tensor.shape)) : "does not infer",
                             definition.outputs[index].Name());
            }
        }
    }
}

}  // namespace

int64_t Tensor::Bytes() const
{
    return ge::GetSizeInBytes(storageShape->empty() ? 1 : data::ExtentOf(*storageShape).Count(), *type);
}

Call::Call(const Definition& definition)
    : inputs(definition.inputs.size()),
      outputs(definition.outputs.size(), std::vector<Tensor>(1)),
      attributes(definition.attributes.size())
{
}

void Complete(const Definition& definition, Call& call)
{
    definition.RequireChip();
    RequireInputs(definition, call);
    CompleteAttributes(definition, call);
    ShareWithInputs(definition, call);
    ChooseCombination(definition, call);
    Apply(definition, call);
    CompleteShapes(definition, call);
    Apply(definition, call);
}

std::string Spell(const Extents& shape) { return shape.empty() ? "()" : fmt::to_string(fmt::join(shape, "x")); }

}  // namespace cubelab::op
