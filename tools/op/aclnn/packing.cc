#include "tools/op/aclnn/packing.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "sdk/host/op/chip_family.h"
#include "tools/data/refuse.h"
#include "tools/driver/system/files.h"
#include "tools/driver/toolchain.h"
#include "tools/op/aclnn/call_source.h"
#include "tools/op/build/cmake_notes.h"
#include "tools/op/build/header_map.h"
#include "tools/op/project.h"

namespace cubelab::aclnn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view SOURCE = R"(// Written by cubelab-opbuild: the sources of the kernels of {name}.
#include "sdk/host/op/generated_call.h"

static const char BYTES[] = "{bytes}";

extern const cubelab::aclnn::PackedKernels {symbol} = {{BYTES, sizeof(BYTES) - 1}};

__attribute__((constructor)) static void DeclareChip() {{ cubelab::aclnn::DeclareChipOf({symbol}); }}
)";

struct Rule {
    std::string operatorName;
    std::string unit;
    std::string value;

    bool AppliesTo(const op::Definition& definition) const
    {
        return (operatorName == "ALL" || operatorName == definition.name) &&
               (unit == "ALL" || op::NamesChip(unit, *definition.chip));
    }

    /// A rule for one operator overrules one for all, and then a rule for one unit does.
    int Rank() const { return (operatorName == "ALL" ? 0 : 2) + (unit == "ALL" ? 0 : 1); }
};

struct Library {
    fs::path base;
    std::vector<Rule> sources = {{"ALL", "ALL", "."}};
    std::vector<Rule> options;
};

std::vector<Library> ReadRules(std::span<const std::string> words, std::vector<std::string>& units)
{
    std::vector<Library> libraries;
    for (size_t count = 0; !words.empty(); words = words.subspan(count)) {
        const bool isRule = !libraries.empty() && (words[0] == "source" || words[0] == "option");
        count = isRule ? 4 : 2;
        if (words.size() < count || (!isRule && words[0] != "family" && words[0] != "base")) {
            data::Refuse("'{}' does not start a whole rule", words[0]);
        }
        if (isRule) {
            (words[0] == "source" ? libraries.back().sources : libraries.back().options)
                .emplace_back(words[1], words[2], words[3]);
        } else if (words[0] == "base") {
            libraries.push_back({fs::weakly_canonical(words[1])});
        } else if (std::ranges::count(units, words[1]) == 0) {
            units.push_back(words[1]);
        }
    }
    return libraries;
}

std::vector<std::string> OptionsOf(const Library& library, const op::Definition& definition)
{
    std::vector<std::string> options;
    for (const Rule& rule : library.options) {
        if (!rule.AppliesTo(definition) || !op::ChangesKernel(rule.value)) {
            continue;
        }
        if (!rule.value.starts_with("-I")) {
            options.push_back(rule.value);
            continue;
        }
        // The toolkit's own headers are always found, wherever it is by then.
        const std::string directory = weakly_canonical(library.base / boost::trim_copy(rule.value.substr(2)));
        if (!directory.starts_with(driver::IncludeDirectory())) {
            options.push_back("-I" + directory);
        }
    }
    options.push_back("-I" + library.base.string());
    return options;
}

op::KernelSource FindSource(const std::vector<Library>& libraries, const op::Definition& definition)
{
    const Library* library = &libraries.front();
    const Rule* best = &library->sources.front();
    for (const Library& candidate : libraries) {
        for (const Rule& rule : candidate.sources) {
            const bool hasKernel = exists(candidate.base / rule.value / (definition.kernelFile + ".cpp"));
            if (rule.AppliesTo(definition) &&
                (rule.Rank() > best->Rank() || (rule.Rank() == best->Rank() && hasKernel))) {
                library = &candidate;
                best = &rule;
            }
        }
    }
    const fs::path path = weakly_canonical(library->base / best->value);
    if (best->operatorName != "ALL" && !is_regular_file(path)) {
        data::Refuse("the kernel of {} is missing: there is no '{}'", definition.name, path.string());
    }
    return {is_regular_file(path) ? path : op::FindKernelFile(path, definition), OptionsOf(*library, definition)};
}

}  // namespace

Package Pack(const std::string& name, std::span<const op::Registration> registrations,
             std::span<const std::string> rules)
{
    Package package = {name};
    const std::vector<Library> libraries = ReadRules(rules, package.units);
    for (const Chip& chip : Chips()) {
        if (libraries.empty() || !package.IsFor(chip)) {
            continue;
        }
        for (const std::string& operatorName : op::OperatorNames(registrations)) {
            const op::Definition definition = op::Define(registrations, operatorName, chip);
            if (std::ranges::none_of(definition.families,
                                     [&](const auto& family) { return op::IsInFamily(chip, family); })) {
                continue;
            }
            const op::KernelSource source = FindSource(libraries, definition);
            package.kernels[operatorName][std::string(chip.name)] = source;
            const op::SourceTree tree(source.file.parent_path(), *chip.arch);
            for (const fs::path& file : op::FilesReached(source.file, tree, source.options)) {
                package.files[file] = driver::ReadFile(file);
            }
        }
    }
    return package;
}

std::string PackedSource(const Package& package)
{
    std::string escaped;
    for (const unsigned char byte : Serialize(package)) {
        const bool isPlain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
        escaped += isPlain        ? std::string(1, static_cast<char>(byte))
                   : byte == '\n' ? "\\n\"\n\""
                                  : fmt::format("\\{:03o}", byte);
    }
    return fmt::format(SOURCE, fmt::arg("name", package.name), fmt::arg("bytes", escaped),
                       fmt::arg("symbol", KernelsSymbol(package.name)));
}

}  // namespace cubelab::aclnn
