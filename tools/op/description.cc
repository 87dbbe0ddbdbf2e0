#include "tools/op/description.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include "tools/op/attribute.h"
#include "tools/op/combination.h"
#include "tools/op/element_types.h"

namespace cubelab::op {
namespace {

using data::Json;
using Row = std::vector<std::string>;

template <class Code>
std::string SpellAll(const std::vector<Code>& codes)
{
    Row names;
    for (const Code code : codes) {
        names.push_back(Spell(code));
    }
    return boost::join(names, "|");
}

/// The names of the tensors, and then each combination once.
std::vector<Row> CombinationTable(const Definition& definition)
{
    std::vector<Row> rows(1);
    std::ranges::transform(definition.inputs, std::back_inserter(rows[0]), &Parameter::Name);
    std::ranges::transform(definition.outputs, std::back_inserter(rows[0]), &Parameter::Name);
    for (size_t combination = 0; combination < CombinationCount(definition); ++combination) {
        Row row;
        for (size_t parameter = 0; parameter < rows[0].size(); ++parameter) {
            const std::string formats = SpellAll(FormatsOf(definition, parameter, combination));
            row.push_back(SpellAll(TypesOf(definition, parameter, combination)) +
                          (formats.empty() || formats == "nd" ? "" : " " + formats));
        }
        if (std::ranges::count(rows, row) == 0) {
            rows.push_back(row);
        }
    }
    return rows;
}

std::string Align(const std::vector<Row>& rows)
{
    std::vector<size_t> widths(rows[0].size());
    for (const Row& row : rows) {
        std::ranges::transform(row, widths, widths.begin(),
                               [](const std::string& cell, size_t width) { return std::max(cell.size(), width); });
    }
    std::string text;
    for (const Row& row : rows) {
        std::string line;
        for (size_t column = 0; column < row.size(); ++column) {
            line += fmt::format("  {:<{}}", row[column], widths[column]);
        }
        text += boost::trim_right_copy(line) + '\n';
    }
    return text;
}

const char* Presence(const Parameter& parameter)
{
    return parameter.IsList()                                            ? "list"
           : parameter.presence.value_or(ops::REQUIRED) == ops::REQUIRED ? "required"
                                                                         : "optional";
}

bool IsNeeded(const AttributeFacts& attribute) { return attribute.isRequired && !attribute.hasDefault; }

Json ToJson(const std::vector<Parameter>& parameters)
{
    Json list = Json::array();
    for (const Parameter& parameter : parameters) {
        list.push_back({{"name", parameter.Name()}, {"presence", Presence(parameter)}});
    }
    return list;
}

}  // namespace

Json ToJson(const Definition& definition)
{
    Json attributes = Json::array();
    for (const AttributeFacts& attribute : definition.attributes) {
        attributes.push_back({{"name", attribute.name.GetString()},
                              {"type", TypeName(attribute.value)},
                              {"default", IsNeeded(attribute) ? Json() : ToJson(attribute.value)}});
    }
    const std::vector<Row> table = CombinationTable(definition);
    return {{"name", definition.name},
            {"chip", definition.chip->name},
            {"chips", definition.families},
            {"inputs", ToJson(definition.inputs)},
            {"outputs", ToJson(definition.outputs)},
            {"attributes", attributes},
            {"types", std::vector(table.begin() + 1, table.end())}};
}

std::string Describe(const Definition& definition)
{
    std::vector<Row> rows;
    for (const Parameter& input : definition.inputs) {
        rows.push_back({"input", input.Name(), Presence(input), input.byValue ? "tiling reads its values" : ""});
    }
    for (size_t index = 0; index < definition.outputs.size(); ++index) {
        const Parameter& output = definition.outputs[index];
        rows.push_back({"output", output.Name(), Presence(output), definition.InputOf(index) ? "in place" : ""});
    }
    for (const AttributeFacts& attribute : definition.attributes) {
        rows.push_back({"attr", attribute.name.GetString(), TypeName(attribute.value),
                        IsNeeded(attribute) ? "required" : "default " + ToJson(attribute.value).dump()});
    }
    return fmt::format("{}, for {}\n{}types on the {}\n{}", definition.name, fmt::join(definition.families, ", "),
                       rows.empty() ? "" : Align(rows), definition.chip->name, Align(CombinationTable(definition)));
}

Json ToJson(const Definition& definition, const Plan& plan)
{
    Json outputs = Json::array();
    for (size_t index = 0; index < definition.outputs.size(); ++index) {
        for (const Tensor& tensor : plan.call.outputs[index]) {
            outputs.push_back({{"name", definition.outputs[index].Name()},
                               {"dtype", Spell(*tensor.type)},
                               {"shape", *tensor.shape},
                               {"format", Spell(*tensor.format)}});
        }
    }
    const Tiling tiling = plan.tiling.value_or(Tiling());
    return {{"name", definition.name},
            {"chip", definition.chip->name},
            {"outputs", outputs},
            {"tiling_key", plan.tiling ? Json(tiling.key) : Json()},
            {"blocks", tiling.blocks},
            {"workspace_bytes", tiling.workspaceBytes},
            {"missed_closed_library", tiling.missedLibrary}};
}

std::string Describe(const std::vector<Parameter>& parameters, const Side& side)
{
    Row entries;
    for (size_t index = 0; index < side.size(); ++index) {
        for (const Tensor& tensor : side[index]) {
            if (!parameters[index].IsList() || tensor.shape != Extents{0}) {
                entries.push_back(fmt::format("{} {} {}{}", parameters[index].Name(), Spell(*tensor.type),
                                              Spell(*tensor.shape),
                                              tensor.format == ge::FORMAT_ND ? "" : " " + Spell(*tensor.format)));
            }
        }
    }
    return boost::join(entries, ", ");
}

}  // namespace cubelab::op
