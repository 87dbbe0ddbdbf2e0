#include "tools/op/definition.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "sdk/host/op/chip_family.h"
#include "sdk/host/op/definition.h"
#include "tools/data/refuse.h"

namespace cubelab::op {
namespace {

template <class Value>
void TakeIfSet(Value& kept, const Value& given)
{
    kept = given != Value() ? given : kept;
}

void Overrule(std::vector<Parameter>& parameters, const std::deque<ops::OpParamDef>& given)
{
    for (const ops::OpParamDef& entry : given) {
        const ParameterFacts& facts = entry.Facts();
        const std::optional<size_t> place = Find(parameters, facts.name.GetString());
        if (!place) {
            parameters.push_back({facts});
            continue;
        }
        Parameter& parameter = parameters[*place];
        TakeIfSet(parameter.presence, facts.presence);
        TakeIfSet(parameter.byValue, facts.byValue);
        parameter.types = facts.types.codes.empty() ? parameter.types : facts.types;
        parameter.formats = facts.formats.codes.empty() ? parameter.formats : facts.formats;
        parameter.initialValues = facts.initialValues.empty() ? parameter.initialValues : facts.initialValues;
    }
}

void Configure(Definition& definition, const ConfigurationFacts& facts)
{
    Overrule(definition.inputs, facts.inputs);
    Overrule(definition.outputs, facts.outputs);
    for (const auto& [key, value] : facts.settings) {
        if (key == "opFile.value") {
            definition.kernelFile = value.GetString();
        } else if (key == "opInterface.value") {
            definition.kernelFunction = value.GetString();
        }
    }
}

void AddFamily(Definition& definition, const char* family, const ops::OpAICoreConfig& configuration)
{
    definition.families.emplace_back(family);
    if (IsInFamily(*definition.chip, family)) {
        Configure(definition, configuration.Facts());
    }
}

void Merge(Implementation& all, const Implementation& part)
{
    TakeIfSet(all.inferShape, part.inferShape);
    TakeIfSet(all.inferType, part.inferType);
    TakeIfSet(all.tile, part.tile);
    TakeIfSet(all.parse, part.parse);
    TakeIfSet(all.makeCompileInfo, part.makeCompileInfo);
    TakeIfSet(all.tilingCapacity, part.tilingCapacity);
    TakeIfSet(all.privateAttributes, part.privateAttributes);
    std::ranges::copy(part.inputsByValue, std::back_inserter(all.inputsByValue));
    std::ranges::copy(part.outputsShapedByKernel, std::back_inserter(all.outputsShapedByKernel));
}

/// Tiling data is registered under the operator's name, or that with a key.
bool IsTilingOf(const std::string& registered, const std::string& name)
{
    return registered == name || (registered.starts_with(name + "_") &&
                                  registered.find_first_not_of("0123456789", name.size() + 1) == std::string::npos);
}

const Registration& Choose(std::span<const Registration> registrations, const std::string& name)
{
    const std::vector<std::string> names = OperatorNames(registrations);
    for (const Registration& entry : registrations) {
        if (entry.define != nullptr &&
            (name.empty() ? names.size() == 1 : name == entry.name || name == SnakeCase(entry.name))) {
            return entry;
        }
    }
    if (names.empty()) {
        data::Refuse("no source in op_host registers an operator with OP_ADD");
    }
    data::Refuse("{}; name one of {}", name.empty() ? "there are several operators" : "there is no operator " + name,
                 fmt::join(names, ", "));
}

}  // namespace

std::optional<size_t> Definition::InputOf(size_t output) const { return Find(inputs, outputs[output].Name()); }

void Definition::RequireChip() const
{
    const auto isFor = [&](const Chip& candidate) {
        return std::ranges::any_of(families, [&](const std::string& family) { return IsInFamily(candidate, family); });
    };
    if (!isFor(*chip)) {
        const auto other = std::ranges::find_if(Chips(), isFor);
        data::Refuse("{} is defined for {}, and not for the {}; {}", name,
                     families.empty() ? "no AI Core" : boost::join(families, ", "), chip->name,
                     other == Chips().end() ? "cubelab models none of its chips"
                                            : fmt::format("choose a chip such as the {}", other->name));
    }
}

std::vector<std::string> OperatorNames(std::span<const Registration> registrations)
{
    std::vector<std::string> names;
    for (const Registration& entry : registrations) {
        if (entry.define != nullptr && std::ranges::count(names, entry.name) == 0) {
            names.emplace_back(entry.name);
        }
    }
    return names;
}

Definition Define(std::span<const Registration> registrations, const std::string& name, const Chip& chip)
{
    const Registration& chosen = Choose(registrations, name);
    ops::OpDef written = chosen.define(chosen.name);
    Definition definition = {.name = chosen.name, .chip = &chip};
    definition.kernelFile = definition.kernelFunction = SnakeCase(definition.name);
    definition.launchesWhenEmpty = written.AICore().LaunchesWhenEmpty();
    definition.functions = {written.GetInferShape(), written.GetInferDataType(), written.AICore().GetTiling()};
    Configure(definition, written.Facts());
    for (const ops::OpAttrDef& attribute : written.Attributes()) {
        definition.attributes.push_back(attribute.Facts());
    }
    for (const auto& [family, configuration] : written.AICore().Configurations()) {
        AddFamily(definition, family.GetString(), configuration);
    }
    for (const Registration& entry : registrations) {
        if (entry.describeTiling != nullptr && IsTilingOf(entry.name, definition.name)) {
            definition.tilingStructs.emplace(entry.name, entry.describeTiling);
        } else if (entry.implementation != nullptr && entry.name == definition.name) {
            Merge(definition.functions, *entry.implementation);
        } else if (entry.configure != nullptr && entry.name == definition.name) {
            AddFamily(definition, entry.family, entry.configure());
        }
    }
    for (size_t index = 0; index < definition.inputs.size(); ++index) {
        definition.inputs[index].isArray = definition.inputs[index].byValue.value_or(ops::IGNORE) != ops::IGNORE;
        // Only graphs tell these two apart.
        if (definition.inputs[index].presence == ops::VIRTUAL) {
            definition.inputs[index].presence = ops::OPTIONAL;
        }
        if (std::ranges::count(definition.functions.inputsByValue, index) != 0) {
            definition.inputs[index].byValue = definition.inputs[index].byValue.value_or(ops::OPTIONAL);
        }
    }
    for (size_t index = 0; index < definition.outputs.size(); ++index) {
        definition.outputs[index].isShapedByKernel |=
            std::ranges::count(definition.functions.outputsShapedByKernel, index) != 0;
    }
    return definition;
}

std::optional<size_t> Find(const std::vector<Parameter>& parameters, std::string_view name)
{
    const auto found = std::ranges::find(parameters, name, &Parameter::Name);
    return found == parameters.end() ? std::nullopt : std::optional<size_t>(found - parameters.begin());
}

std::string SnakeCase(std::string_view name)
{
    const auto isUpper = [&](size_t at) { return std::isupper(static_cast<unsigned char>(name[at])) != 0; };
    std::string snake;
    for (size_t at = 0; at < name.size(); ++at) {
        // A run of capitals is one word, up to the capital that starts the next.
        const bool startsWord = at > 0 && isUpper(at) && name[at - 1] != '_' &&
                                (!isUpper(at - 1) || (at + 1 < name.size() && std::islower(name[at + 1]) != 0));
        snake += startsWord ? "_" : "";
        snake += static_cast<char>(std::tolower(static_cast<unsigned char>(name[at])));
    }
    return snake;
}

}  // namespace cubelab::op
