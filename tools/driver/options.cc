#include "tools/driver/options.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <deque>
#include <filesystem>
#include <optional>
#include <stdexcept>

#include "tools/driver/depfile.h"
#include "tools/driver/response_file.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

using Names = std::initializer_list<std::string_view>;

/// A name that ends in * stands for every option that starts so.
bool Matches(std::string_view argument, Names names)
{
    return std::ranges::any_of(names, [&](std::string_view name) {
        return name.ends_with('*') ? argument.starts_with(name.substr(0, name.size() - 1)) : argument == name;
    });
}

constexpr std::pair<std::string_view, Goal> GOALS[] = {{"--aclrtlaunch-headers", Goal::LaunchHeaders},
                                                       {"-E", Goal::Preprocess},
                                                       {"-fsyntax-only", Goal::CheckSyntax},
                                                       {"-c", Goal::Objects},
                                                       {"-dc", Goal::Objects},
                                                       {"-lib", Goal::Archive},
                                                       {"--cce-build-static-lib", Goal::Archive}};
constexpr Names PREPROCESSOR_OPTIONS = {"-I",       "-D",       "-U",         "-isystem",      "-iquote",
                                        "-include", "-imacros", "-idirafter", "-Xpreprocessor"};
constexpr Names LINKER_OPTIONS = {"-L", "-l", "-Xlinker", "-z", "-T", "-rpath"};
constexpr Names LINKER_FLAGS = {"-shared", "--shared", "-rdynamic", "-pie", "-no-pie", "-static-*", "-r"};
constexpr Names COMPILER_OPTIONS = {"-Xclang", "-Xassembler", "-target", "--sysroot", "-isysroot", "--param"};
// These need a run-time library or write files, once for the program.
constexpr Names HOST_FLAGS = {"-fsanitize*", "-fno-sanitize*", "--coverage", "-fprofile-*", "-ftest-coverage", "-pg"};
// Run-time errors need the line tables.
constexpr Names STRIPPING_FLAGS = {"-s", "-g0", "-ggdb0", "--strip-all", "--strip-debug"};
// These tune the card's code, or turn on what cubelab always does.
constexpr Names VENDOR_FLAGS = {"--cce-aicore-lang", "--cce-aicore-only",     "--cce-auto-sync-log*",
                                "--cce-disable-*",   "--cce-enable-*",        "--cce-long-call*",
                                "--cce-res-usage",   "--cce-simd-vf-fusion*", "--sanitizer",
                                "--run-mode=npu",    "--run-mode=sim",        "--run-mode=cpu"};

class Parser {
public:
    explicit Parser(const std::vector<std::string>& arguments) : rest_(arguments.begin(), arguments.end()) {}

    Options Parse()
    {
        while (!rest_.empty()) {
            argument_ = Take();
            if (argument_.starts_with('@')) {
                ExpandResponseFile();
            } else if (!argument_.starts_with('-')) {
                AddInput();
            } else if (!ParseGoal() && !ParseVendorOption() && !ParseDepfileOption()) {
                ParseClangOption();
            }
        }
        SettleChip();
        if (options_.sources.empty() && options_.linkFiles.empty()) {
            throw std::invalid_argument("no input files");
        }
        if (options_.goal != Goal::LaunchHeaders && options_.goal <= Goal::Objects && options_.sources.size() > 1 &&
            !options_.output.empty()) {
            throw std::invalid_argument("-o names one file, but there are several sources and nothing is linked");
        }
        return options_;
    }

private:
    std::string Take()
    {
        if (rest_.empty()) {
            throw std::invalid_argument(argument_ + " needs a value");
        }
        std::string next = std::move(rest_.front());
        rest_.pop_front();
        return next;
    }

    /// The value of `-name value`, `-namevalue` or `--name=value`.
    std::optional<std::string> Value(std::string_view name)
    {
        if (argument_ == name) {
            return Take();
        }
        const std::string prefix = std::string(name) + (name.starts_with("--") ? "=" : "");
        return argument_.starts_with(prefix) ? std::optional(argument_.substr(prefix.size())) : std::nullopt;
    }

    /// Copies one of these options, with its value, as it was written.
    bool Forward(Names names, std::vector<std::string>& flags)
    {
        for (const std::string_view name : names) {
            if (argument_.starts_with(name)) {
                flags.push_back(argument_);
                if (argument_ == name) {
                    flags.push_back(Take());
                }
                return true;
            }
        }
        return false;
    }

    /// --npu-arch wins over a --npu-soc of the other architecture (documented).
    void SettleChip()
    {
        options_.arch = arch_ != nullptr ? arch_ : soc_ != nullptr ? soc_->arch : options_.arch;
        if (const Chip* chip = soc_ != nullptr && soc_->arch == options_.arch ? soc_ : namedByArch_) {
            options_.hostFlags.insert(options_.hostFlags.end(),
                                      {"-DCUBELAB_NAMED_CHIP=\"" + std::string(chip->name) + '"', "-include",
                                       IncludeDirectory() + "/sdk/dialect/named_chip.h"});
        }
    }

    void ExpandResponseFile()
    {
        constexpr int MOST_FILES = 100;
        if (++responseFiles_ > MOST_FILES) {
            throw std::invalid_argument(argument_ + " includes itself");
        }
        const std::vector<std::string> words = ReadResponseFile(argument_.substr(1));
        rest_.insert(rest_.begin(), words.begin(), words.end());
    }

    void AddInput()
    {
        std::error_code error;
        const auto status = std::filesystem::status(argument_, error);
        if (error || is_directory(status)) {
            throw std::invalid_argument("cannot read '" + argument_ +
                                        "': " + (error ? error.message() : "Is a directory"));
        }
        // Build files put -x asc among the flags of a link, too.
        const bool binary = Matches(std::filesystem::path(argument_).extension().string(), {".o", ".a", ".so"}) ||
                            argument_.find(".so.") != std::string::npos;
        const std::string language = language_ == "none" || binary ? LanguageOf(argument_) : language_;
        if (language.empty()) {
            options_.linkFiles.push_back(argument_);
            options_.linkArguments.push_back(argument_);
        } else {
            options_.sources.push_back({argument_, language, options_.linkArguments.size()});
            options_.linkArguments.emplace_back();
        }
    }

    bool ParseGoal()
    {
        for (const auto& [name, goal] : GOALS) {
            if (argument_ == name) {
                options_.goal = std::min(options_.goal, goal);
                return true;
            }
        }
        if (Matches(argument_, {"-S", "-emit-llvm", "-M", "-MM", "-static", "-"})) {
            throw std::invalid_argument(argument_ + " is not supported");
        }
        return false;
    }

    bool ParseVendorOption()
    {
        if (const auto arch = Value("--npu-arch")) {
            arch_ = FindChip(*arch).arch;
            namedByArch_ = boost::iequals(*arch, arch_->name) ? nullptr : &FindChip(*arch);
        } else if (const auto soc = Value("--npu-soc")) {
            soc_ = &FindChip(*soc);
        } else if (argument_ == "--aclrtlaunch") {
            options_.launchFunctions = true;
        } else if (argument_ == "--leave-out-unsupported") {
            options_.leaveOutUnsupported = true;
        } else if (argument_ == "--allow-host-code") {
            options_.allowsHostCode = true;
        } else if (Matches(argument_, {"-Xhost-start", "-Xaicore-start"})) {
            only_ = argument_ == "-Xhost-start" ? &options_.hostFlags : &options_.coreFlags;
        } else if (Matches(argument_, {"-Xhost-end", "-Xaicore-end"})) {
            only_ = nullptr;
        } else if (argument_ == "-mllvm") {
            const std::string value = Take();
            if (const size_t size = value.find("-stack-size=");
                size != std::string::npos && value.find("cce-") < size) {
                const int64_t bytes = std::strtoll(&value[value.find('=') + 1], nullptr, 0);
                options_.stackBytes = std::max(options_.stackBytes, bytes);
            } else if (!Matches(value, {"-cce-*", "--cce-*"})) {
                CompilerFlags().insert(CompilerFlags().end(), {argument_, value});
            }
        } else if (argument_ == "--cce-disable-asc-reserved-ubuf") {
            options_.preprocessorFlags.emplace_back("-D__ASC_DISABLE_RESERVED_UBUF__");
        } else if (argument_ == "--cce-disable-vf-stack-reserved-ubuf") {
            options_.preprocessorFlags.emplace_back("-D__ASC_DISABLE_VF_STACK_RESERVED__");
        } else if (Matches(argument_, VENDOR_FLAGS)) {
            return true;
        } else if (argument_ == "--cce-auto-sync=off") {
            options_.preprocessorFlags.emplace_back("-DCUBELAB_AUTOMATIC_SYNC=false");
        } else if (Matches(argument_, {"--cce-auto-sync", "--cce-auto-sync=on"})) {
            std::erase(options_.preprocessorFlags, "-DCUBELAB_AUTOMATIC_SYNC=false");
        } else if (argument_ == "--enable-simt") {
            throw std::invalid_argument("--enable-simt is not supported: cubelab has no model of SIMT");
        } else if (Matches(argument_, {"--cce-*", "--run-mode*"})) {
            throw std::invalid_argument(argument_ + " is not supported");
        } else {
            return false;
        }
        return true;
    }

    bool ParseDepfileOption()
    {
        DepfileOptions& depfile = options_.depfile;
        if (Matches(argument_, {"-MD", "-MMD"})) {
            depfile.wanted = true;
            depfile.systemHeaders = argument_ == "-MD";
        } else if (argument_ == "-MP") {
            depfile.phonyTargets = true;
        } else if (const auto path = Value("-MF")) {
            depfile.path = *path;
        } else if (const auto target = Value("-MT")) {
            depfile.targets += (depfile.targets.empty() ? "" : " ") + *target;
        } else if (const auto unquoted = Value("-MQ")) {
            depfile.targets += (depfile.targets.empty() ? "" : " ") + QuoteForMake(*unquoted);
        } else {
            return false;
        }
        return true;
    }

    void ParseClangOption()
    {
        if (const auto output = Value("-o")) {
            options_.output = *output;
        } else if (const auto language = Value("-x")) {
            language_ = *language == "cce" ? "asc" : *language;
        } else if (argument_.starts_with("-Wl,")) {
            AddLinkerList();
        } else if (Matches(argument_, LINKER_FLAGS)) {
            options_.linkArguments.push_back(argument_);
        } else if (Matches(argument_, HOST_FLAGS)) {
            options_.hostFlags.push_back(argument_);
        } else if (!Matches(argument_, STRIPPING_FLAGS) &&
                   !Forward(PREPROCESSOR_OPTIONS, only_ != nullptr ? *only_ : options_.preprocessorFlags) &&
                   !Forward(LINKER_OPTIONS, options_.linkArguments) && !Forward(COMPILER_OPTIONS, CompilerFlags())) {
            CompilerFlags().push_back(argument_);
        }
    }

    void AddLinkerList()
    {
        std::string kept = "-Wl";
        for (size_t comma = kept.size(); comma != std::string::npos;) {
            const size_t next = argument_.find(',', comma + 1);
            const std::string item = argument_.substr(comma + 1, next - comma - 1);
            kept += Matches(item, STRIPPING_FLAGS) || item == "-S" ? "" : "," + item;
            comma = next;
        }
        if (kept != "-Wl") {
            options_.linkArguments.push_back(kept);
        }
    }

    std::vector<std::string>& CompilerFlags() { return only_ != nullptr ? *only_ : options_.compilerFlags; }

    std::deque<std::string> rest_;
    std::string argument_;
    Options options_;
    std::string language_ = "none";
    const Architecture* arch_ = nullptr;
    const Chip* soc_ = nullptr;
    const Chip* namedByArch_ = nullptr;
    std::vector<std::string>* only_ = nullptr;  // between -Xhost-start and -Xhost-end, or their like for the cores
    int responseFiles_ = 0;
};

}  // namespace

Options ParseOptions(const std::vector<std::string>& arguments) { return Parser(arguments).Parse(); }

std::string LanguageOf(const std::string& path)
{
    const std::string extension = std::filesystem::path(path).extension();
    if (Matches(extension, {".asc", ".cce"})) {
        return "asc";
    }
    if (Matches(extension, {".cpp", ".cc", ".cxx", ".c++", ".C"})) {
        return "c++";
    }
    return extension == ".c" ? "c" : "";
}

}  // namespace cubelab::driver
