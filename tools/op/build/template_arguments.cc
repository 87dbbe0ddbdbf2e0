#include "tools/op/build/template_arguments.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "ascendc/host_api/tiling/template_argument.h"
#include "sdk/host/op/type_names.h"
#include "tools/data/refuse.h"
#include "tools/op/element_types.h"

namespace cubelab::op {
namespace {

using driver::Index;
using driver::ListItem;
using driver::Tokens;

/// One argument of ASCENDC_TPL_ARGS_DECL or of ASCENDC_TPL_ARGS_SEL.
class Entry {
public:
    Entry(const Tokens& tokens, const ListItem& item)
        : tokens_(&tokens), macro_(tokens[item.begin]), arguments_(MacroArguments(tokens, item.begin))
    {
    }

    bool Is(std::string_view kind) const { return macro_.starts_with("ASCENDC_TPL_" + std::string(kind) + "_"); }
    std::string Name() const { return arguments_.empty() ? "" : Spell(arguments_[0]); }

    std::vector<uint64_t> Numbers(size_t first) const
    {
        std::vector<uint64_t> numbers;
        for (size_t index = first; index < arguments_.size(); ++index) {
            const std::optional<uint64_t> number = Evaluate(*tokens_, arguments_[index]);
            if (!number) {
                data::Refuse("'{}' in {} is no number; the vendor's build reads only numbers and macros there",
                             Spell(arguments_[index]), macro_);
            }
            numbers.push_back(*number);
        }
        return numbers;
    }

private:
    std::string Spell(const ListItem& item) const { return tokens_->Spell(item.begin, item.end); }

    const Tokens* tokens_;
    std::string_view macro_;
    std::vector<ListItem> arguments_;
};

using Values = std::map<std::string, uint64_t>;

/// Takes the lowest field out of the key.
uint64_t TakeField(const Entry& field, uint64_t& key)
{
    const uint64_t bits = field.Is("UINT") ? field.Numbers(1).at(0) : field.Is("BOOL") ? 1 : 8;
    const uint64_t code = bits >= 64 ? key : key & ((uint64_t{1} << bits) - 1);
    key = bits >= 64 ? 0 : key >> bits;
    if (!field.Is("UINT")) {
        return code;
    }
    const std::vector<uint64_t> declared = ExpandKeyValues(field.Numbers(2));
    if (code >= declared.size()) {
        data::Refuse("the tiling key has value number {} of {}, which declares {}", code, field.Name(),
                     declared.size());
    }
    return declared[code];
}

bool Allows(const Entry& selection, uint64_t value)
{
    const std::vector<uint64_t> listed =
        selection.Is("UINT") ? ExpandKeyValues(selection.Numbers(1)) : selection.Numbers(1);
    // From the bias up, a value stands for whatever type or format a tensor has.
    return std::ranges::any_of(listed, [&](uint64_t entry) {
        return entry == value || (!selection.Is("UINT") && entry >= ASCENDC_TPL_INPUT_BIAS);
    });
}

/// `name` is the position of an ASCENDC_TPL_ARGS_SEL. If it lists the values, completes the choice.
bool Select(const Tokens& tokens, Index name, const Values& values, TemplateChoice& choice)
{
    TemplateChoice selected = choice;
    for (const ListItem& item : MacroArguments(tokens, name)) {
        const Entry entry(tokens, item);
        if (entry.Is("KERNEL_TYPE")) {
            selected.kernelType = entry.Numbers(0).at(0);
        } else if (entry.Is("TILING_STRUCT")) {
            selected.tilingStruct = entry.Name();
        } else if (values.contains(entry.Name()) && !Allows(entry, values.at(entry.Name()))) {
            return false;
        }
    }
    choice = selected;
    return true;
}

}  // namespace

std::optional<TemplateChoice> DecodeKey(const Tokens& tokens, uint64_t key)
{
    std::vector<ListItem> fields;
    std::vector<Index> selections;
    for (Index at = 0; at < tokens.Size(); ++at) {
        if (tokens[at] == "ASCENDC_TPL_ARGS_DECL" && fields.empty()) {
            fields = MacroArguments(tokens, at);
        } else if (tokens[at] == "ASCENDC_TPL_ARGS_SEL") {
            selections.push_back(at);
        }
    }
    if (fields.empty()) {
        return std::nullopt;
    }
    TemplateChoice choice;
    Values values;
    std::vector<std::string> spelled;
    uint64_t rest = key;
    for (const ListItem& item : std::span(fields).subspan(1)) {
        const Entry field(tokens, item);
        const uint64_t value = values[field.Name()] = TakeField(field, rest);
        choice.arguments.push_back(field.Is("DATATYPE") ? SpellInKernel(static_cast<ge::DataType>(value))
                                                        : std::to_string(value));
        choice.kernelType = field.Is("KERNEL_TYPE") ? value : choice.kernelType;
        spelled.push_back(field.Name() + "=" + choice.arguments.back());
    }
    if (rest != 0 || std::ranges::none_of(selections, [&](Index at) { return Select(tokens, at, values, choice); })) {
        data::Refuse("tiling chose the key {} ({}), and for these types no ASCENDC_TPL_ARGS_SEL of the kernel lists it",
                     key, fmt::join(spelled, ", "));
    }
    return choice;
}

std::vector<ListItem> MacroArguments(const Tokens& tokens, Index name)
{
    if (tokens[name + 1] != "(" || tokens.Partner(name + 1) == driver::NOWHERE) {
        return {};
    }
    std::vector<ListItem> items = SplitList(tokens, name + 1, tokens.Partner(name + 1));
    std::erase_if(items, [](const ListItem& item) { return item.begin >= item.end; });
    return items;
}

std::optional<uint64_t> Evaluate(const Tokens& tokens, const ListItem& item)
{
    uint64_t sum = 0;
    for (Index at = item.begin; at < item.end; ++at) {
        const std::string token(tokens[at]);
        if (std::isdigit(token[0]) != 0) {
            sum += std::strtoull(token.c_str(), nullptr, 0);
        } else if (token.starts_with("C_DT_")) {
            sum += ge::TypeUtils::SerialStringToDataType(token.substr(2));
        } else if (token.starts_with("C_FORMAT_")) {
            sum += FindFormat(token.substr(std::strlen("C_FORMAT_")));
        } else if (tokens.IsAny(at, {"true", "false", "(", ")", "+"})) {
            sum += token == "true" ? 1 : 0;
        } else {
            return std::nullopt;
        }
    }
    return sum;
}

}  // namespace cubelab::op
