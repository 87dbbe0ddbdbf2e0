#include "tools/driver/object/merge.h"

#include <fmt/format.h>

#include <span>

#include "tools/driver/system/files.h"
#include "tools/driver/system/process.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

// The compiler's hooks, and the runtime's functions that stand in for them on a core.
constexpr std::pair<std::string_view, std::string_view> HOOKS[] = {
    {"__asan_handle_no_return", "cubelab_trace_no_return"},
    {"__emutls_get_address", "cubelab_block_local"},
    {"__ubsan_handle_out_of_bounds_abort", "cubelab_index_out_of_bounds"},
    {"__ubsan_handle_missing_return", "cubelab_missing_return"},
};

std::span<const PassObject> Cores(const PassObjects& objects) { return std::span(objects).subspan(1); }

std::string OnCore(const std::string& symbol, Pass pass) { return fmt::format("{}.{}", symbol, Name(pass)); }

/// Changes to the symbols of one object file. Each list names symbols as they were before any renaming.
struct SymbolEdits {
    std::string localize;
    std::string globalize;
    std::string weaken;
    std::string rename;

    void Apply(const std::string& input, const std::string& output, const std::string& listStem,
               const std::vector<std::string>& options = {}) const
    {
        Command command{{Llvm().objcopy}};
        for (const auto& [option, list] : {std::pair{"localize-symbols", &localize},
                                           {"globalize-symbols", &globalize},
                                           {"weaken-symbols", &weaken},
                                           {"redefine-syms", &rename}}) {
            const std::string path = fmt::format("{}.{}", listStem, option);
            WriteFile(path, *list);
            command.Add(fmt::format("--{}={}", option, path));
        }
        RunOrThrow(command.Add(options).Add({"--", input, output}));
    }
};

/// Returns the names that must be visible to the table but not beyond it, one a line.
std::string IsolateCore(const PassObject& core)
{
    std::set<std::string> kernels;
    std::string privateNames;
    for (const auto& [key, kernel] : core.code.kernels) {
        kernels.insert(kernel.symbol);
        privateNames += OnCore(kernel.symbol, core.pass) + "\n";
    }
    SymbolEdits edits;
    for (const ElfSymbol& symbol : core.elf.symbols) {
        const std::string line = symbol.name + "\n";
        const bool kernel = kernels.contains(symbol.name);
        const bool crossesSources = symbol.isProtected && !symbol.local && (symbol.function || !symbol.Defined());
        if (symbol.name.starts_with("__emutls_v.") && !symbol.local) {
            // All sources share a __BLOCK_LOCAL__ variable. Host code's thread_local ones may have no such record.
            edits.weaken += line;
            edits.rename += fmt::format("{} {}\n", symbol.name, OnCore(symbol.name, core.pass));
        } else if (kernel || crossesSources) {
            edits.globalize += kernel ? line : "";
            edits.rename += fmt::format("{} {}\n", symbol.name, OnCore(symbol.name, core.pass));
        } else if (symbol.Defined() && !symbol.local) {
            // A variable that starts out holding an address must keep this pass's address.
            const ElfSection& section = core.elf.sections.at(symbol.section);
            const bool shared = section.variable && section.references.empty() && !IsKernelKey(symbol);
            (shared ? edits.weaken : edits.localize) += line;
        }
    }
    for (const auto& [hook, replacement] : HOOKS) {
        edits.rename += fmt::format("{} {}\n", hook, replacement);
    }
    // Without their groups, inline functions cannot be merged with another pass's.
    edits.Apply(core.path, core.path, core.path,
                {"--remove-section=.group", "--remove-section=.init_array*", "--remove-section=.fini_array*"});
    return privateNames;
}

/// Assembly for a dialect::Reach. Its list of callees goes to another section.
std::string ReachRecord(const CoreFunction& function, Pass pass)
{
    std::string callees;
    for (const std::string& callee : function.callees) {
        // Weak, so that the linker reports a missing function once, at its call.
        callees += fmt::format(".weak \"{0}.reach\"\n.quad \"{0}.reach\"\n", OnCore(callee, pass));
    }
    return fmt::format(".pushsection .data.rel.ro.callees,\"aw\"\n.balign 8\n1:\n{}.popsection\n.quad {}, 1b, {}\n",
                       callees, function.facts, function.callees.size());
}

std::string Table(const PassObjects& objects)
{
    std::string text = ".section .note.GNU-stack,\"\",%progbits\n.section .data.rel.ro,\"aw\"\n.balign 8\n";
    for (const PassObject& core : Cores(objects)) {
        for (const CoreFunction& function : core.code.exports) {
            text += fmt::format(".weak \"{0}.reach\"\n.hidden \"{0}.reach\"\n\"{0}.reach\":\n{1}",
                                OnCore(function.symbol, core.pass), ReachRecord(function, core.pass));
        }
    }
    // R keeps the section under --gc-sections.
    text += ".section cubelab_kernels,\"awR\"\n.balign 8\n";
    for (const ElfSymbol& key : objects[0].elf.symbols) {
        if (!IsKernelKey(key)) {
            continue;
        }
        text += fmt::format(".quad \"{}\"\n", key.name);
        for (const PassObject& core : Cores(objects)) {
            const auto kernel = core.code.kernels.find(key.name);
            text += kernel == core.code.kernels.end()
                        ? ".quad 0\n" + ReachRecord({}, core.pass)
                        : fmt::format(".quad \"{}\"\n{}", OnCore(kernel->second.symbol, core.pass),
                                      ReachRecord(kernel->second, core.pass));
        }
    }
    return text;
}

}  // namespace

std::vector<std::string> KernelsWithoutCode(const PassObjects& objects)
{
    std::vector<std::string> keys;
    for (const ElfSymbol& symbol : objects[0].elf.symbols) {
        if (IsKernelKey(symbol) && !objects[1].code.kernels.contains(symbol.name) &&
            !objects[2].code.kernels.contains(symbol.name)) {
            keys.push_back(symbol.name);
        }
    }
    return keys;
}

void Merge(const PassObjects& objects, const std::string& output)
{
    const PassObject& host = objects[0];
    const std::string table = host.path + ".table";
    const std::string merged = host.path + ".merged";
    Command link{{Llvm().linker, "-r", "-o", merged, host.path, table}};

    SymbolEdits hostEdits;
    for (const ElfSymbol& symbol : host.elf.symbols) {
        hostEdits.globalize += IsKernelKey(symbol) && symbol.local ? symbol.name + "\n" : "";
    }
    if (!hostEdits.globalize.empty()) {
        hostEdits.Apply(host.path, host.path, host.path);
    }
    SymbolEdits finalEdits;
    finalEdits.localize = hostEdits.globalize;
    for (const PassObject& core : Cores(objects)) {
        if (!core.path.empty()) {
            finalEdits.localize += IsolateCore(core);
            link.Add(core.path);
        }
    }
    WriteFile(table + ".s", Table(objects));
    RunOrThrow({{Llvm().clang, "-c", table + ".s", "-o", table}});
    RunOrThrow(link);
    finalEdits.Apply(merged, output, merged);
}

}  // namespace cubelab::driver
