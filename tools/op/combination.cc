#include "tools/op/combination.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "tools/data/refuse.h"
#include "tools/op/element_types.h"

namespace cubelab::op {
namespace {

template <class List>
const auto& Either(const List& inputs, const List& outputs, size_t parameter)
{
    return parameter < inputs.size() ? inputs[parameter] : outputs[parameter - inputs.size()];
}

size_t ParameterCount(const Definition& definition) { return definition.inputs.size() + definition.outputs.size(); }

/// The input that gives this parameter its type or its format.
std::optional<size_t> Leader(const Definition& definition, size_t parameter, ops::FollowType what)
{
    const Parameter& own = Either(definition.inputs, definition.outputs, parameter);
    const std::optional<size_t> leader = Find(definition.inputs, own.followed.GetString());
    return (own.following == what || own.following == ops::FollowType::ALL) && leader < parameter ? leader
                                                                                                  : std::nullopt;
}

template <class Code>
std::vector<Code> CodesOf(const Choices<Code>& choices, size_t combination)
{
    if (choices.isFree || choices.codes.empty()) {
        return choices.codes;
    }
    return {choices.codes[std::min(combination, choices.codes.size() - 1)]};
}

/// `member` is the type or the format. A parameter that lists none takes any.
template <class Code>
std::optional<Code> Agree(const std::vector<Tensor>& tensors, std::optional<Code> Tensor::* member,
                          const std::vector<Code>& allowed, Code usual)
{
    std::optional<Code> given;
    for (const Tensor& tensor : tensors) {
        if (given && tensor.*member && tensor.*member != given) {
            return std::nullopt;
        }
        given = given ? given : tensor.*member;
    }
    const Code code = given.value_or(usual);
    if (allowed.empty() || std::ranges::count(allowed, code) != 0) {
        return code;
    }
    return given ? std::nullopt : std::optional(allowed[0]);
}

/// Stops at the first parameter that does not agree.
Combination Match(const Definition& definition, const Call& call, size_t index)
{
    Combination combination = {index};
    for (size_t parameter = 0; parameter < ParameterCount(definition); ++parameter) {
        std::vector types = TypesOf(definition, parameter, index);
        std::vector formats = FormatsOf(definition, parameter, index);
        if (const auto leader = Leader(definition, parameter, ops::FollowType::DTYPE)) {
            types = {combination.parameters[*leader].first};
        }
        if (const auto leader = Leader(definition, parameter, ops::FollowType::FORMAT)) {
            formats = {combination.parameters[*leader].second};
        }
        const std::vector<Tensor>& tensors = Either(call.inputs, call.outputs, parameter);
        const auto type =
            Agree(tensors, &Tensor::type, types, parameter == 0 ? ge::DT_FLOAT : combination.parameters[0].first);
        const auto format = Agree(tensors, &Tensor::format, formats, ge::FORMAT_ND);
        if (!type || !format) {
            break;
        }
        combination.parameters.emplace_back(*type, *format);
    }
    return combination;
}

std::string Spell(ge::DataType type, ge::Format format)
{
    return op::Spell(type) + (format == ge::FORMAT_ND ? "" : " " + op::Spell(format));
}

void AddOnce(std::vector<std::string>& list, const std::string& text)
{
    if (std::ranges::count(list, text) == 0) {
        list.push_back(text);
    }
}

std::string SpellGiven(const std::vector<Tensor>& tensors)
{
    std::vector<std::string> given;
    for (const Tensor& tensor : tensors) {
        if (tensor.type || tensor.format) {
            AddOnce(given, tensor.type ? Spell(*tensor.type, tensor.format.value_or(ge::FORMAT_ND))
                                       : op::Spell(*tensor.format));
        }
    }
    return fmt::to_string(fmt::join(given, " and "));
}

}  // namespace

size_t CombinationCount(const Definition& definition)
{
    size_t count = 1;
    for (size_t parameter = 0; parameter < ParameterCount(definition); ++parameter) {
        const Parameter& facts = Either(definition.inputs, definition.outputs, parameter);
        count = std::max({count, facts.types.isFree ? 0 : facts.types.codes.size(),
                          facts.formats.isFree ? 0 : facts.formats.codes.size()});
    }
    return count;
}

std::vector<ge::DataType> TypesOf(const Definition& definition, size_t parameter, size_t combination)
{
    const size_t source = Leader(definition, parameter, ops::FollowType::DTYPE).value_or(parameter);
    return CodesOf(Either(definition.inputs, definition.outputs, source).types, combination);
}

std::vector<ge::Format> FormatsOf(const Definition& definition, size_t parameter, size_t combination)
{
    const size_t source = Leader(definition, parameter, ops::FollowType::FORMAT).value_or(parameter);
    return CodesOf(Either(definition.inputs, definition.outputs, source).formats, combination);
}

std::vector<Combination> Narrow(const Definition& definition, const Call& call)
{
    std::vector<Combination> matching;
    for (size_t index = 0; index < CombinationCount(definition); ++index) {
        if (Combination found = Match(definition, call, index); found.parameters.size() == ParameterCount(definition)) {
            matching.push_back(std::move(found));
        }
    }
    std::ranges::sort(matching, {}, [](const Combination& combination) {
        const auto isPacked = [](const auto& entry) { return entry.second != ge::FORMAT_ND; };
        return std::pair(std::ranges::count_if(combination.parameters, isPacked), combination.index);
    });
    return matching;
}

std::vector<Combination> MatchingCombinations(const Definition& definition, const Call& call)
{
    if (std::vector<Combination> matching = Narrow(definition, call); !matching.empty()) {
        return matching;
    }
    size_t culprit = 0;
    for (size_t index = 0; index < CombinationCount(definition); ++index) {
        culprit = std::max(culprit, Match(definition, call, index).parameters.size());
    }
    std::vector<std::string> accepted;
    for (size_t index = 0; index < CombinationCount(definition); ++index) {
        const Combination start = Match(definition, call, index);
        std::vector formats = FormatsOf(definition, culprit, index);
        const std::optional<size_t> leader = Leader(definition, culprit, ops::FollowType::DTYPE);
        if (start.parameters.size() != culprit) {
            continue;
        }
        for (const ge::DataType type :
             leader ? std::vector{start.parameters[*leader].first} : TypesOf(definition, culprit, index)) {
            for (const ge::Format format : formats.empty() ? std::vector{ge::FORMAT_ND} : formats) {
                AddOnce(accepted, Spell(type, format));
            }
        }
    }
    std::vector<std::string> before;
    for (size_t parameter = 0; parameter < culprit; ++parameter) {
        if (const std::string given = SpellGiven(Either(call.inputs, call.outputs, parameter)); !given.empty()) {
            before.push_back(Either(definition.inputs, definition.outputs, parameter).Name() + " of " + given);
        }
    }
    data::Refuse("{} is {}, and on the {} {} takes it as {}{}",
                 Either(definition.inputs, definition.outputs, culprit).Name(),
                 SpellGiven(Either(call.inputs, call.outputs, culprit)), definition.chip->name, definition.name,
                 fmt::join(accepted, " or "), before.empty() ? "" : fmt::format(", with {}", fmt::join(before, ", ")));
}

}  // namespace cubelab::op
