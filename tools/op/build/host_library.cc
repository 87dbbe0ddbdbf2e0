#include "tools/op/build/host_library.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <sstream>

#include "sdk/host/op/log_record.h"
#include "tools/driver/build.h"
#include "tools/driver/loaded_kernel.h"
#include "tools/driver/system/files.h"
#include "tools/driver/system/process.h"
#include "tools/driver/system/scratch_directory.h"
#include "tools/driver/system/shared_library.h"
#include "tools/driver/toolchain.h"
#include "tools/op/build/cmake_notes.h"
#include "tools/op/build/header_map.h"
#include "tools/op/build/symbol_search.h"
#include "tools/op/host_code.h"

namespace cubelab::op {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;

// Repositories are written for GCC, and their warnings are not the user's to mend. Tiling is too short to be worth
// optimising. With hidden symbols the linker misses only what the operator can reach.
const Words COMPILER_FLAGS = {"-O0",
                              "-fPIC",
                              "-Wno-everything",
                              "-fno-strict-return",
                              "-fno-strict-aliasing",
                              "-ffp-contract=off",
                              "-fvisibility=hidden",
                              "-ffunction-sections",
                              "-fdata-sections"};

// A function that no source defines, such as one of CANN's closed libraries, fails only if it is called. An exception
// must not leave a static initialiser, so until the library is loaded that is only logged.
constexpr std::string_view GLUE = R"(#include <stdexcept>
#include "sdk/host/op/log_record.h"
static bool isLoaded = false;
[[maybe_unused]] static long Missing(const char* message)
{{
    if (isLoaded) throw std::runtime_error(message);
    cubelab::op::Log(cubelab::op::LogLevel::Error, nullptr, 0, "%s", message);
    return 0;
}}
extern "C" [[gnu::visibility("default")]] const char* const* CubelabLoaded()
{{
    isLoaded = true;
    static const char* const LOADERS[] = {{{}nullptr}};
    return LOADERS;
}}
{})";

std::string Literal(const std::string& text) { return "R\"cubelab(" + text + ")cubelab\""; }

std::string FirstError(const std::string& diagnostics)
{
    const size_t error = std::min(diagnostics.find("error: "), diagnostics.size());
    const size_t begin = diagnostics.rfind('\n', error) + 1;
    return diagnostics.substr(begin, diagnostics.find('\n', error) - begin);
}

/// Without tiling or a definition, a source only infers shapes, which the user can give instead.
bool IsDispensable(const fs::path& source)
{
    const std::string text = driver::ReadFile(source);
    return std::ranges::none_of(Words{"OP_ADD", "Tiling", "TILING"},
                                [&](const std::string& word) { return text.find(word) != std::string::npos; });
}

driver::CachedFile CompileCached(const Words& words)
{
    return driver::FindOrMake({words, IncludeDirectories(words)}, [&](const std::string& output) {
        return driver::Build(driver::ParseOptions(driver::Command{words}.Add({"-o", output}).words));
    });
}

class Builder {
public:
    Builder(const SourceTree& tree, Words flags) : tree_(tree), flags_(std::move(flags)) {}

    driver::Outcome Build(const std::vector<fs::path>& own, const std::string& output)
    {
        const driver::ScratchDirectory interrupts;  // so that Ctrl-C stops the sources that are still to come
        PrecompileStandardHeaders();
        Compile(own);
        for (const fs::path& source : own) {
            const driver::CachedFile& object = objects_.at(source);
            if (!object.path.empty()) {
                linked_.push_back(source);
            } else if (IsDispensable(source)) {
                outcome_.diagnostics += fmt::format("warning: {} is left out, since it does not compile: {}\n",
                                                    source.filename().string(), FirstError(object.diagnostics));
            } else {
                return {false, object.diagnostics};
            }
        }
        for (;;) {
            const driver::Outcome link = Link(output);
            const Words missing = MissingSymbols(link.diagnostics);
            if (link.succeeded) {
                return outcome_;
            }
            if (missing.empty() || !Resolve(missing)) {
                return {false, missing.empty() ? link.diagnostics : outcome_.diagnostics};
            }
        }
    }

private:
    /// Parsing these is most of what a short source costs.
    void PrecompileStandardHeaders()
    {
        const std::string header = driver::IncludeDirectory() + "/sdk/host/op/standard_headers.h";
        Words words = flags_;
        std::erase_if(words, [](const std::string& flag) { return flag.starts_with("-I"); });
        // Without dates, `#pragma once` still knows a header that has been installed again.
        words.insert(words.end(), {"-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates", "-c", "-x",
                                   "c++-header", header});
        const driver::CachedFile made = CompileCached(words);
        if (made.path.empty()) {
            throw driver::CompileError(made.diagnostics);
        }
        outcome_.inputs = made.inputs;
        // The cache has compared the contents of its headers, where clang would compare their dates.
        flags_.insert(flags_.end(), {"-Xclang", "-include-pch", "-Xclang", made.path, "-Xclang", "-fno-validate-pch"});
    }

    driver::CachedFile CompileOne(const fs::path& source) const
    {
        const Words words =
            driver::Command{flags_}.Add(MapHeaders(source, tree_, flags_)).Add({"-c", "-x", "c++", source}).words;
        return CompileCached(words);
    }

    void Compile(const std::vector<fs::path>& sources)
    {
        std::map<fs::path, std::future<driver::CachedFile>> jobs;
        for (const fs::path& source : sources) {
            if (!objects_.contains(source) && !jobs.contains(source)) {
                jobs[source] = std::async(std::launch::async, &Builder::CompileOne, this, source);
            }
        }
        for (auto& [source, job] : jobs) {
            const driver::CachedFile& object = objects_[source] = job.get();
            outcome_.inputs.insert(object.inputs.begin(), object.inputs.end());
            outcome_.inputs.insert(source);
            for (const driver::ElfSymbol& symbol :
                 object.path.empty() ? std::vector<driver::ElfSymbol>() : driver::ReadElfObject(object.path).symbols) {
                if (symbol.Defined() && !symbol.local) {
                    definers_.emplace(symbol.name, source);
                } else if (symbol.name == "dlsym") {
                    loaders_ += Literal(source) + ", ";
                }
            }
        }
    }

    driver::Outcome Link(const std::string& output) const
    {
        const std::string glue = driver::StoreText(fmt::format(GLUE, loaders_, stubs_), ".cc");
        driver::Command command{COMPILER_FLAGS};
        command.Add(
            {"-shared", "-o", output, glue,
             "-Wl,-Bsymbolic,--gc-sections,--no-undefined,--no-demangle,--error-limit=0,--allow-multiple-definition"});
        for (const fs::path& source : linked_) {
            command.Add(objects_.at(source).path);
        }
        return driver::Build(driver::ParseOptions(command.words));
    }

    static Words MissingSymbols(const std::string& diagnostics)
    {
        constexpr std::string_view MARK = " symbol: ";
        Words symbols;
        std::istringstream lines(diagnostics);
        for (std::string line; std::getline(lines, line);) {
            if (const size_t at = line.find(MARK); at != std::string::npos && line.find("undefined") < at) {
                symbols.push_back(line.substr(at + MARK.size()));
            }
        }
        return symbols;
    }

    /// Adds a source or a stub for each symbol. False if a variable is missing, which no stub can stand for.
    bool Resolve(const Words& symbols)
    {
        constexpr size_t MOST_GUESSES = 3;
        if (!search_) {
            search_.emplace(tree_);
        }
        std::map<std::string, std::vector<fs::path>> guesses;
        for (const std::string& symbol : symbols) {
            guesses[symbol] = search_->Candidates(symbol);
            std::erase_if(guesses[symbol],
                          [&](const fs::path& source) { return std::ranges::count(linked_, source) != 0; });
        }
        for (size_t round = 0; round < MOST_GUESSES; ++round) {
            std::vector<fs::path> sources;
            for (const auto& [symbol, candidates] : guesses) {
                if (!definers_.contains(symbol) && round < candidates.size()) {
                    sources.push_back(candidates[round]);
                }
            }
            Compile(sources);
        }
        const size_t linkedBefore = linked_.size();
        for (const std::string& symbol : symbols) {
            const auto definer = definers_.find(symbol);
            if (definer != definers_.end() && std::ranges::count(linked_, definer->second) == 0) {
                linked_.push_back(definer->second);
            }
        }
        return linked_.size() > linkedBefore ||
               std::ranges::all_of(guesses, [&](const auto& entry) { return AddStub(entry.first, entry.second); });
    }

    bool AddStub(const std::string& symbol, const std::vector<fs::path>& guesses)
    {
        const bool isBroken = !guesses.empty() && objects_.at(guesses[0]).path.empty();
        const std::string why =
            isBroken ? "whose source does not compile: " + FirstError(objects_.at(guesses[0]).diagnostics)
                     : "which is neither in cubelab nor in a source that was found";
        if (IsVariable(symbol) || !stubbed_.insert(symbol).second) {
            outcome_.diagnostics = fmt::format("error: the host code uses {}, {}\n", PlainName(symbol), why);
            return false;
        }
        stubs_ += fmt::format("long Stub{0}() asm(\"{1}\");\nlong Stub{0}() {{ return Missing({2}); }}\n",
                              stubbed_.size(), symbol, Literal(fmt::format("it calls {}, {}", PlainName(symbol), why)));
        return true;
    }

    const SourceTree& tree_;
    Words flags_;
    std::optional<SymbolSearch> search_;
    std::map<fs::path, driver::CachedFile> objects_;
    std::map<std::string, fs::path> definers_;
    std::vector<fs::path> linked_;
    std::set<std::string> stubbed_;
    std::string stubs_;
    std::string loaders_;
    driver::Outcome outcome_;
};

}  // namespace

HostLibrary LoadHostLibrary(const Project& project)
{
    const std::vector<fs::path> sources = HostSources(project);
    const SourceTree tree(project.directory / "op_host", *project.chip->arch);
    Words flags = driver::Command{COMPILER_FLAGS}
                      .Add(ReadHostMacros(project.directory / "op_host", tree.Root()))
                      .Add(project.Flags())
                      .words;
    for (const char* side : {"op_host", "op_kernel"}) {
        flags.push_back("-I" + (project.directory / side).string());
    }
    driver::Recipe recipe = {flags, IncludeDirectories(flags)};
    recipe.words.insert(recipe.words.end(), sources.begin(), sources.end());
    recipe.words.insert(recipe.words.end(), {CUBELAB_BUILDERS, std::string(project.chip->arch->name)});
    const driver::CachedFile library = driver::FindOrMake(
        recipe, [&](const std::string& output) { return Builder(tree, flags).Build(sources, output); });
    if (library.path.empty()) {
        throw driver::CompileError(library.diagnostics);
    }

    const LogCapture log;
    void* loaded = driver::LoadSymbol(library.path, "CubelabLoaded");
    for (const char* const* source = reinterpret_cast<const char* const* (*)()>(loaded)(); *source != nullptr;
         ++source) {
        NoteLoadsLibrary(*source);
    }
    HostLibrary host = {RegisteredBy(loaded), library.diagnostics};
    for (const LogEntry& entry : log.entries) {
        // What is registered with a missing registry could be read only by calls that are missing too.
        if (entry.level == LogLevel::Error && entry.text.Find("Regist") == std::string::npos) {
            host.warnings += fmt::format("warning: as the host code loads, {}\n", entry.text.GetString());
        }
    }
    return host;
}

}  // namespace cubelab::op
