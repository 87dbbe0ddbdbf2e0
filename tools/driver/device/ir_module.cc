#include "tools/driver/device/ir_module.h"

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <charconv>
#include <filesystem>

namespace cubelab::driver {
namespace {

constexpr size_t NONE = std::string_view::npos;

/// The name that starts with the % or the @ at the front.
std::string_view LeadingName(std::string_view text)
{
    return text.substr(0, text.substr(1).starts_with('"') ? text.find('"', 2) + 1 : text.find_first_of(" (),\n"));
}

/// The first name that a parenthesis follows.
std::string_view CalledName(std::string_view text)
{
    for (size_t at = text.find_first_of("@%"); at != NONE; at = text.find_first_of("@%", at)) {
        const std::string_view name = LeadingName(text.substr(at));
        at += name.size();
        if (text.substr(at).starts_with('(')) {
            return name;
        }
    }
    return {};
}

/// `name` is a part of `text`.
std::vector<IrOperand> ListAfter(std::string_view name, std::string_view text)
{
    return SplitOperands({name.end() + 1, text.end()});
}

/// What follows `key`, up to the first of `ends`.
std::string_view Field(std::string_view text, std::string_view key, std::string_view ends = ",) \n")
{
    const size_t at = text.rfind(key);
    const std::string_view value = at == NONE ? "" : text.substr(at + key.size());
    return value.substr(0, value.find_first_of(ends));
}

std::string Unescape(std::string_view text)
{
    std::string plain;
    for (size_t at = 0; at < text.size(); ++at) {
        auto code = static_cast<unsigned char>(text[at]);
        const bool isEscaped = code == '\\' && at + 1 < text.size();
        at += isEscaped ? 1 : 0;
        if (isEscaped && text[at] != '\\') {
            std::from_chars(text.data() + at, text.data() + std::min(at + 2, text.size()), code, 16);
            ++at;
        }
        plain += static_cast<char>(code);
    }
    return plain;
}

}  // namespace

int64_t LeadingNumber(std::string_view text)
{
    int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

std::vector<IrOperand> SplitOperands(std::string_view text)
{
    std::vector<IrOperand> operands;
    size_t begin = 0;
    int depth = 0;
    for (size_t at = 0; at <= text.size() && depth >= 0; ++at) {
        const char c = at < text.size() ? text[at] : ',';
        if (c == '"') {
            at = std::min(text.find('"', at + 1), text.size() - 1);
        }
        depth += c == '(' || c == '[' || c == '{' || c == '<'   ? 1
                 : c == ')' || c == ']' || c == '}' || c == '>' ? -1
                                                                : 0;
        if (depth < 0 || (depth == 0 && c == ',')) {
            const size_t first = text.find_first_not_of(' ', begin);
            if (first >= at || text[first] == '!') {
                break;
            }
            operands.push_back({text.substr(first, text.find_last_not_of(' ', at - 1) + 1 - first)});
            begin = at + 1;
        }
    }
    return operands;
}

std::vector<IrOperand> IrInstruction::Operands() const
{
    return callee.empty() ? SplitOperands(rest) : ListAfter(callee, text);
}

std::string_view IrInstruction::TargetType() const { return Field(rest, " to "); }
std::string_view IrInstruction::DebugLocation() const { return Field(text, "!dbg "); }

bool IrInstruction::IsAny(std::initializer_list<std::string_view> opcodes) const
{
    return std::ranges::find(opcodes, opcode) != opcodes.end();
}

std::vector<IrOperand> IrFunction::Parameters() const { return ListAfter(symbol, header); }

const IrInstruction* IrFunction::DefinitionOf(std::string_view value) const
{
    if (definitions_.empty()) {
        for (const IrInstruction& instruction : body) {
            if (!instruction.result.empty()) {
                definitions_.emplace(instruction.result, &instruction);
            }
        }
    }
    const auto found = definitions_.find(value);
    return found == definitions_.end() ? nullptr : found->second;
}

std::string IrFunction::QualifiedName() const
{
    std::string plain(symbol.substr(1));
    std::erase(plain, '"');
    // The name of a C function may also be the code of a type.
    const std::string full = plain.starts_with("_Z") ? boost::core::demangle(plain.c_str()) : plain;
    constexpr std::string_view ANONYMOUS = "(anonymous namespace)::";
    std::string qualified;
    int depth = 0;
    for (size_t at = 0; at < full.size(); ++at) {
        const std::string_view rest = std::string_view(full).substr(at);
        if (rest.starts_with(ANONYMOUS)) {
            at += ANONYMOUS.size() - 1;
        } else if (depth == 0 && rest.starts_with("operator")) {
            return qualified += rest.substr(0, rest.find_first_of("(<", rest.find_first_not_of("(<", 8)));
        } else if (depth == 0 && rest[0] == '(') {
            break;
        } else if (rest[0] == '<' || rest[0] == '>') {
            depth += rest[0] == '<' ? 1 : -1;
        } else if (depth == 0 && rest[0] == ' ') {
            qualified.clear();
        } else if (depth == 0) {
            qualified += rest[0];
        }
    }
    return qualified;
}

IrModule::IrModule(std::string text) : text_(std::move(text))
{
    for (std::string_view rest = text_; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (!line.empty()) {
            isInFunction_ ? ReadInstruction(line) : ReadLine(line);
        }
    }
    for (IrFunction& function : functions_) {
        const auto attributes = attributes_.find(Field(function.header, " #"));
        function.isAlwaysInlined = attributes != attributes_.end() && attributes->second.find("alwaysinline") != NONE;
        const std::string_view scope = Field(function.header, "!dbg ");
        if (const std::string_view node = Node(scope); !node.empty()) {
            function.name = Field(node, "(name: \"", "<\"");
            const bool isImplicit = node.find("DIFlagArtificial") != NONE;
            function.place = {FileOf(scope), isImplicit ? 0 : static_cast<int>(LeadingNumber(Field(node, " line: ")))};
        }
    }
}

void IrModule::ReadLine(std::string_view line)
{
    if (line.starts_with("define ") || line.starts_with("declare ")) {
        IrFunction& function = functions_.emplace_back();
        function.symbol = CalledName(line);
        function.header = line;
        function.isDefined = isInFunction_ = line.starts_with("define ");
        bySymbol_[function.symbol] = functions_.size() - 1;
    } else if (line.starts_with("attributes #")) {
        attributes_[Field(line, "attributes #")] = line;
    } else if (line[0] == '%') {
        structs_[LeadingName(line)] = line.substr(line.rfind("= type ") + 7);
    } else if (line[0] == '@') {
        globals_.push_back(LeadingName(line));
        if (line.find(" alias ") != NONE && line.rfind('@') != 0) {
            aliases_[globals_.back()] = LeadingName(line.substr(line.rfind('@')));
        }
    } else if (line[0] == '!' && line[1] >= '0' && line[1] <= '9') {
        const size_t number = LeadingNumber(line.substr(1));
        nodes_.resize(std::max(nodes_.size(), number + 1));
        nodes_[number] = line;
        if (line.substr(line.find('=')).starts_with("= !DIFile(")) {
            const std::filesystem::path directory = Unescape(Field(line, "directory: \"", "\""));
            files_[line] = (directory / Unescape(Field(line, "filename: \"", "\""))).lexically_normal();
        }
    }
}

void IrModule::ReadInstruction(std::string_view line)
{
    std::vector<IrInstruction>& body = functions_.back().body;
    if (line == "}") {
        isInFunction_ = false;
    } else if (line[0] != ' ') {
        body.push_back({line, {}, "label", line.substr(0, line.find(':')), {}});
    } else if (line[2] == ' ' || line[2] == ']') {
        body.back().text = {body.back().text.begin(), line.end()};
    } else {
        std::string_view rest = line.substr(2);
        const std::string_view result = rest[0] == '%' ? LeadingName(rest) : "";
        rest.remove_prefix(result.empty() ? 0 : result.size() + 3);
        const std::string_view opcode = rest.substr(0, rest.find_first_of(" ,"));
        rest.remove_prefix(std::min(opcode.size() + 1, rest.size()));
        const bool calls = opcode == "call" || opcode == "invoke";
        body.push_back({line, result, opcode, rest, calls && rest.find(" asm ") == NONE ? CalledName(rest) : ""});
    }
}

std::string_view IrModule::Node(std::string_view reference) const
{
    const size_t number = reference.empty() ? nodes_.size() : LeadingNumber(reference.substr(1));
    return number < nodes_.size() ? nodes_[number] : "";
}

std::string_view IrModule::FileOf(std::string_view scope) const
{
    const auto found = files_.find(Node(Field(Node(scope), " file: ")));
    return found == files_.end() ? std::string_view() : found->second;
}

const IrFunction* IrModule::CalleeOf(const IrInstruction& instruction) const
{
    if (!instruction.callee.starts_with('@')) {
        return nullptr;
    }
    const auto alias = aliases_.find(instruction.callee);
    const auto found = bySymbol_.find(alias == aliases_.end() ? instruction.callee : alias->second);
    return found == bySymbol_.end() ? nullptr : &functions_[found->second];
}

SourcePlace IrModule::PlaceOf(const IrInstruction& instruction) const
{
    const std::string_view node = Node(instruction.DebugLocation());
    return {FileOf(Field(node, "scope: ")), static_cast<int>(LeadingNumber(Field(node, "line: "))),
            static_cast<int>(LeadingNumber(Field(node, "column: ")))};
}

std::string_view IrModule::StructNamed(std::string_view name) const
{
    const auto found = structs_.find(name);
    return found == structs_.end() ? "" : found->second;
}

void IrModule::InsertBefore(const IrInstruction& instruction, std::string_view lines)
{
    insertions_[instruction.text.data() - text_.data()] += lines;
}

void IrModule::InsertAfter(const IrInstruction& instruction, std::string_view lines)
{
    insertions_[instruction.text.data() + instruction.text.size() + 1 - text_.data()].insert(0, lines);
}

std::string IrModule::EditedText() const
{
    std::string edited;
    edited.reserve(text_.size() + text_.size() / 8);
    size_t copied = 0;
    for (const auto& [at, lines] : insertions_) {
        edited.append(text_, copied, at - copied).append(lines);
        copied = at;
    }
    return edited.append(text_, copied);
}

}  // namespace cubelab::driver
