#include "tools/op/build/cmake_notes.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <map>
#include <regex>
#include <set>
#include <span>

#include "sdk/host/op/chip_family.h"
#include "tools/driver/system/files.h"

namespace cubelab::op {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;
/// A command's arguments by the keyword that they follow. The first ones follow "".
using Arguments = std::map<std::string, Words>;

struct Command {
    std::string name;
    Words words;
    bool isConditional;  // in a block of any kind
};

std::string WithoutComments(std::string text)
{
    for (size_t at = 0; (at = text.find('#', at)) != std::string::npos;) {
        const bool isBlock = text.compare(at, 3, "#[[") == 0;
        const size_t end = std::min(text.find(isBlock ? "]]" : "\n", at), text.size());
        text.erase(at, end - at + (isBlock ? 2 : 0));
    }
    return text;
}

/// None if the file is not there.
std::vector<Command> ReadCommands(const fs::path& file)
{
    constexpr const char* SPACE = " \t\r\n";
    static const std::set<std::string> BLOCKS = {"if", "foreach", "while", "function", "macro"};
    const std::string text = is_regular_file(file) ? WithoutComments(driver::ReadFile(file)) : "";
    std::vector<Command> commands;
    int blocks = 0;
    for (size_t begin = 0, open = 0; (open = text.find('(', begin)) != std::string::npos;) {
        size_t close = open;
        for (int depth = 1; depth > 0 && ++close < text.size();) {
            depth += text[close] == '(' ? 1 : text[close] == ')' ? -1 : 0;
        }
        std::string name = boost::to_lower_copy(boost::trim_copy(text.substr(begin, open - begin)));
        name.erase(0, name.find_last_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") + 1);
        blocks += BLOCKS.contains(name) ? 1 : name.starts_with("end") ? -1 : 0;
        Command& command = commands.emplace_back(name, Words(), blocks > 0);
        boost::split(command.words, text.substr(open + 1, close - open - 1), boost::is_any_of(SPACE));
        std::erase(command.words, "");
        for (std::string& word : command.words) {
            boost::replace_all(word, "${CMAKE_CURRENT_SOURCE_DIR}", file.parent_path().string());
            boost::replace_all(word, "${CMAKE_CURRENT_LIST_DIR}", file.parent_path().string());
        }
        begin = close + 1;
    }
    return commands;
}

Arguments Group(const Command& command)
{
    static const std::map<std::string, std::string> KEYWORDS = {
        {"OP_NAME", "name"},    {"OP_TYPE", "name"},        {"COMPUTE_UNIT", "chips"},   {"COMPUTE_UNITS", "chips"},
        {"KERNEL_SRC", "file"}, {"KERNEL_FILE", "file"},    {"KERNEL_DIR", "directory"}, {"AUTO_SYNC", "sync"},
        {"OPTIONS", "options"}, {"SIMPLIFIED_KEY", "other"}};
    Words words;
    boost::split(words, boost::join(command.words, ";"), boost::is_any_of("\";"));
    std::erase(words, "");
    Arguments arguments;
    std::string keyword;
    for (const std::string& word : words) {
        if (KEYWORDS.contains(word)) {
            keyword = KEYWORDS.at(word);
        } else {
            arguments[keyword].push_back(word);
        }
    }
    return arguments;
}

/// The calls of the vendor's functions for kernels.
std::vector<Arguments> KernelCommands(const fs::path& file)
{
    // Each function, and which of its first arguments names the operator.
    static const std::map<std::string, size_t> FUNCTIONS = {{"add_kernel_sources", SIZE_MAX},
                                                            {"npu_op_kernel_sources", SIZE_MAX},
                                                            {"npu_op_kernel_options", 1},
                                                            {"add_ops_compile_options", 0}};
    std::vector<Arguments> commands;
    for (const Command& command : ReadCommands(file)) {
        if (const auto function = FUNCTIONS.find(command.name); function != FUNCTIONS.end()) {
            Arguments& arguments = commands.emplace_back(Group(command));
            if (function->second < arguments[""].size()) {
                arguments["name"].push_back(arguments[""][function->second]);
            }
        }
    }
    return commands;
}

using Switches = std::set<std::string>;

/// Resolves $<$<BOOL:${NAME}>:text> and $<IF:$<BOOL:${NAME}>,text,text>.
std::string Choose(std::string word, const Switches& on)
{
    static const std::regex CHOICE(R"(\$<(?:IF:)?\$<BOOL:\$\{(\w+)\}>(?::([^<>]*)|,([^<>,]*),([^<>]*))>)");
    for (std::smatch found; std::regex_search(word, found, CHOICE);) {
        const std::string chosen = on.contains(found[1]) ? found.str(2) + found.str(3) : found.str(4);
        word = found.prefix().str() + chosen + found.suffix().str();
    }
    return word;
}

class HostMacros {
public:
    /// Notes the options that are on unless a user switches them off.
    void ReadOptions(const fs::path& file)
    {
        for (const auto& [name, words, isConditional] : ReadCommands(file)) {
            if (name == "option" && !isConditional && words.size() > 2 && words.back() == "ON") {
                options_.insert(words[0]);
            }
        }
    }

    /// A macro under a condition counts if that is on by default, or the file has just switched it on. A file that is
    /// not above the operator reaches it only through the targets of tiling.
    void Read(const fs::path& file, bool isAbove)
    {
        Switches on = options_;
        for (const auto& [name, words, isConditional] : ReadCommands(file)) {
            if (name == "set" && words.size() == 2 && (words[1] == "ON" || words[1] == "TRUE")) {
                on.insert(words[0]);
            }
            const bool isOfTiling =
                name == "target_compile_definitions" && !words.empty() && boost::icontains(words[0], "tiling");
            const bool isOfAll = name == "add_definitions" || name == "add_compile_definitions";
            if (isOfTiling || (isOfAll && isAbove && !isConditional)) {
                for (const std::string& word : std::span(words).subspan(isOfTiling ? 1 : 0)) {
                    Add(Choose(word, on));
                }
            }
        }
    }

    Words Flags() const
    {
        Words flags;
        for (const auto& [name, macro] : macros_) {
            flags.push_back("-D" + macro);
        }
        return flags;
    }

private:
    void Add(std::string macro)
    {
        macro.erase(0, macro.starts_with("-D") ? 2 : 0);
        // One that starts with an underscore would change the standard library, which cubelab shares.
        if (std::isalpha(static_cast<unsigned char>(macro[0])) != 0 && macro.find('$') == std::string::npos &&
            std::ranges::count(macro, '"') % 2 == 0 && macro != "PRIVATE" && macro != "PUBLIC" &&
            macro != "INTERFACE") {
            macros_.emplace(macro.substr(0, macro.find('=')), macro);
        }
    }

    Switches options_;
    std::map<std::string, std::string> macros_;
};

}  // namespace

bool ChangesKernel(const std::string& option)
{
    return option.find('$') == std::string::npos && option.size() > 2 &&
           (option.starts_with("-D") || option.starts_with("-I") || option.starts_with("--cce-auto-sync=") ||
            option.ends_with("-reserved-ubuf"));
}

bool NamesChip(const std::string& unit, const Chip& chip)
{
    return IsInFamily(chip, unit) || boost::iequals(unit, chip.SocName());
}

KernelNotes ReadKernelNotes(const fs::path& directory, const std::string& name, const Chip& chip)
{
    const auto isOperator = [&](const std::string& word) { return word == name || word == "ALL"; };
    const auto isChip = [&](const std::string& word) { return NamesChip(word, chip); };
    KernelNotes notes;
    for (const char* below : {".", "op_host", "op_kernel"}) {
        for (Arguments& command : KernelCommands(directory / below / "CMakeLists.txt")) {
            if ((!command["name"].empty() && std::ranges::none_of(command["name"], isOperator)) ||
                (!command["chips"].empty() && std::ranges::none_of(command["chips"], isChip))) {
                continue;
            }
            if (!command["file"].empty() && (notes.file.empty() || !command["chips"].empty())) {
                notes.file = fs::path(command["directory"].empty() ? "" : command["directory"][0]) / command["file"][0];
            }
            if (!command["sync"].empty() && boost::iequals(command["sync"][0], "false")) {
                notes.options.emplace_back("--cce-auto-sync=off");
            }
            std::ranges::copy_if(command["options"], std::back_inserter(notes.options), ChangesKernel);
        }
    }
    return notes;
}

std::vector<std::string> ReadHostMacros(const fs::path& host, const fs::path& root)
{
    HostMacros macros;
    std::vector<fs::path> above;
    for (fs::path directory = host; directory.has_relative_path() && directory.native().size() >= root.native().size();
         directory = directory.parent_path()) {
        above.push_back(directory);
        macros.ReadOptions(directory / "CMakeLists.txt");
    }
    for (const fs::path& directory : above) {
        macros.Read(directory / "CMakeLists.txt", true);
        std::error_code missing;
        const fs::directory_iterator modules(directory / "cmake", missing);
        for (const fs::path& file : std::set<fs::path>(begin(modules), end(modules))) {
            if (file.extension() == ".cmake") {
                macros.Read(file, true);
            }
        }
    }
    for (const fs::path& directory : above) {
        for (const auto& [name, words, isConditional] : ReadCommands(directory / "CMakeLists.txt")) {
            if (name == "add_subdirectory" && !isConditional && !words.empty()) {
                macros.Read(directory / words[0] / "CMakeLists.txt", false);
            }
        }
    }
    return macros.Flags();
}

}  // namespace cubelab::op
