#include "tools/driver/pass_flags.h"

#include <unistd.h>
#include <algorithm>
#include <filesystem>

#include "model/numeric/integer.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

struct CoreMacros {
    int arch;
    std::string_view aicore;  // the value of __CCE_AICORE__
    std::string_view family;
};

// Observed in public programs, which test these.
constexpr CoreMacros CORE_MACROS[] = {{2201, "220", "__DAV_C220"}, {3510, "310", "__DAV_C310"}};

bool Defines(const Options& options, std::string_view prefix)
{
    const std::string joined = "-D" + std::string(prefix);
    return std::ranges::any_of(options.preprocessorFlags, [&](const std::string& flag) {
        return flag.starts_with(joined) || flag.starts_with(prefix);
    });
}

/// What the --cce-disable-*-reserved-ubuf options add to ASC_UB_SIZE (documented).
int64_t ReleasedUbBytes(const Options& options)
{
    const Architecture& arch = *options.arch;
    const int64_t released = (Defines(options, "__ASC_DISABLE_RESERVED_UBUF__") ? 2 * KIB : 0) +
                             (Defines(options, "__ASC_DISABLE_VF_STACK_RESERVED__") ? 6 * KIB : 0);
    return std::min(released, arch.Capacity(Space::UB) - arch.documentedUbBytes);
}

/// The vendor compiles an operator's kernel, and those of ascendc_library, apart from any host code.
bool IsKernelOnly(const Options& options)
{
    return Defines(options, "CUBELAB_KERNEL_ONLY") || Defines(options, "ORIG_DTYPE_");
}

void AddBufferSizes(Command& flags, const Options& options)
{
    const Architecture& arch = *options.arch;
    const std::pair<std::string, int64_t> sizes[] = {
        {"UB", arch.documentedUbBytes},     {"L1", arch.Capacity(Space::L1)},
        {"RESERVED", arch.reservedBytes},   {"RELEASED", ReleasedUbBytes(options)},
        {"L0A", arch.Capacity(Space::L0A)}, {"L0B", arch.Capacity(Space::L0B)},
        {"L0C", arch.Capacity(Space::L0C)}, {"BT", arch.Capacity(Space::BiasTable)},
    };
    for (const auto& [name, bytes] : sizes) {
        flags.Add({"-DCUBELAB_" + name + "_BYTES=" + std::to_string(bytes)});
    }
}

void AddCoreMacros(Command& flags, const Architecture& arch, Pass pass)
{
    const std::string kind = pass == Pass::Cube ? "_CUBE__" : "_VEC__";
    flags.Add({NpuArchMacro(arch), "-D__DAV" + kind});
    for (const CoreMacros& macros : CORE_MACROS) {
        if (macros.arch == arch.number) {
            const std::string family = "-D" + std::string(macros.family);
            flags.Add({"-D__CCE_AICORE__=" + std::string(macros.aicore), family + "__", family + kind});
        }
    }
}

void AddCoreFlags(Command& command)
{
    // Every access through a raw pointer calls the model, except those known to stay inside a local variable.
    command.Add("-fsanitize=kernel-address");
    for (const char* option : {"-asan-instrumentation-with-call-threshold=0", "-asan-stack=0", "-asan-globals=0",
                               "-asan-opt-stack=1", "-asan-opt-same-temp=0", "-asan-kernel-mem-intrinsic-prefix",
                               "-asan-memory-access-callback-prefix=cubelab_trace_"}) {
        command.Add({"-mllvm", option});
    }
    // A call site is a return address, so each call must keep its own.
    command.Add({"-fno-optimize-sibling-calls", "-fno-omit-frame-pointer"});
    for (const char* option : {"-enable-tail-merge=0", "-simplifycfg-sink-common=0", "-simplifycfg-hoist-common=0"}) {
        command.Add({"-mllvm", option});
    }
    // The optimiser must not build on a kernel's mistakes, which the model is there to report.
    command.Add({"-fno-strict-aliasing", "-fno-delete-null-pointer-checks", "-fno-finite-loops",
                 "-fstack-clash-protection", "-fstack-protector-strong", "-fsanitize=array-bounds,return",
                 "-fno-sanitize-recover=array-bounds"});
    // Results are the same on every host. Fortified copies would bypass the model.
    command.Add({"-ffp-contract=off", "-U_FORTIFY_SOURCE"});
    // Each use of a __BLOCK_LOCAL__ variable asks the model where this core has it.
    command.Add("-femulated-tls");
    // The driver follows references from section to section.
    command.Add({"-ffunction-sections", "-fdata-sections", "-mllvm", "-enable-global-merge=0"});
}

}  // namespace

Command CompilerCommand(const Options& options, const Source& source, Pass pass)
{
    Command command{{Llvm().clang, "-gline-tables-only", "-Qunused-arguments"}};
    command.Add("-fintegrated-cc1");  // some builds of clang would load a second copy of it for each file
    // Every path in the line tables is absolute, so that a baseline can read the sources from any directory:
    // libbacktrace leaves a relative one as it is. The last map that matches is used.
    command.Add({"-fdebug-compilation-dir=/", "-fdebug-prefix-map==" + (std::filesystem::current_path() / "").string(),
                 "-fdebug-prefix-map=/=/"});
    if (isatty(STDERR_FILENO) != 0) {
        command.Add("-fcolor-diagnostics");
    }
    if (source.language != "c") {
        // Later clangs mangle some templates in a way that libraries built by GCC, such as torch, do not define.
        command.Add({"-std=c++17", "-fclang-abi-compat=17"});
    }
    if (source.language != "asc") {
        return command.Add(options.compilerFlags).Add(options.hostFlags);
    }
    if (pass != Pass::Host) {
        command.Add("-O2");
    }
    command.Add(options.compilerFlags).Add(pass == Pass::Host ? options.hostFlags : options.coreFlags);
    if (pass != Pass::Host) {
        AddCoreFlags(command);
    }
    // The vendor's compiler accepts narrowing. Clang holds the other warnings back inside macros, and now sees none.
    command.Add({"-Wno-c++11-narrowing", "-Wno-parentheses-equality", "-Wno-unused-value", "-Wno-self-assign",
                 "-Wno-constant-logical-operand", "-Wno-tautological-compare", "-Wno-gnu-line-marker",
                 "-Wno-duplicate-decl-specifier", "-Wno-ignored-attributes", "-Wno-misleading-indentation",
                 "-Wno-empty-body", "-Wno-unknown-warning-option", "-Wno-missing-template-arg-list-after-template-kw"});
    // It also lets a constant of an enumeration have any value.
    command.Add("-Wno-enum-constexpr-conversion");
    // For the properties of sdk/types/front.h.
    command.Add("-fdeclspec");
    // The driver edits the object files.
    return command.Add({"-fPIC", "-fno-lto", "-fno-addrsig", "-gno-split-dwarf"});
}

std::vector<std::string> PreprocessorFlags(const Options& options, const Source& source, Pass pass)
{
    Command flags{{"-isystem", MacroGuardDirectory()}};
    if (source.language == "asc") {
        flags.Add(
            {"-D__CCE__", "-DCUBELAB_ARCH=" + std::to_string(options.arch->number), "-include", "cubelab_prelude.h"});
        flags.Add(IsKernelOnly(options) ? "-DCUBELAB_KERNEL_ONLY"
                  : pass == Pass::Host  ? "-D__NPU_HOST__"
                                        : "-D__NPU_DEVICE__");
        AddBufferSizes(flags, options);
        if (pass != Pass::Host) {
            AddCoreMacros(flags, *options.arch, pass);
        }
    }
    flags.Add(options.preprocessorFlags);
    for (const std::string& directory : SystemIncludeDirectories()) {
        flags.Add({"-isystem", directory});
    }
    return flags.words;
}

std::vector<std::string> SystemIncludeDirectories()
{
    return {KernelLibraryDirectory(), KernelLibraryDirectory() + "/vendor_names", IncludeDirectory(),
            IncludeDirectory() + "/matmul/include", IncludeDirectory() + "/basic_api"};
}

std::string NpuArchMacro(const Architecture& arch) { return "-D__NPU_ARCH__=" + std::to_string(arch.number); }

std::vector<std::string> LenientHostMacros(const Options& options)
{
    std::vector<std::string> flags = {NpuArchMacro(*options.arch)};
    for (const CoreMacros& macros : CORE_MACROS) {
        if (macros.arch == options.arch->number && IsKernelOnly(options)) {
            flags.push_back("-D__CCE_AICORE__=" + std::string(macros.aicore));
        }
    }
    return flags;
}

}  // namespace cubelab::driver
