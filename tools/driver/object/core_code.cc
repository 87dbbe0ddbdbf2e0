#include "tools/driver/object/core_code.h"

#include <boost/core/demangle.hpp>
#include <string_view>

#include "sdk/dialect/kernel_table.h"
#include "sdk/dialect/keywords.h"
#include "tools/driver/pass.h"

namespace cubelab::driver {
namespace {

// What the name of a runtime function holds: the mark of sdk/types/front.h, as a mangled ABI tag.
constexpr std::pair<std::string_view, dialect::Fact> MARKS[] = {
    {"B9cube_work", dialect::CUBE_WORK},
    {"B11vector_work", dialect::VECTOR_WORK},
    {"B15cross_core_work", dialect::CROSS_CORE_WORK},
    {"B9copy_work", dialect::COPY_WORK},
    {"cubelab_trace_store", dialect::SCALAR_STORE},
};

uint64_t FactsOf(const ElfSymbol& symbol)
{
    // DeclareType<N, B> is mangled as this, then N, "ELb" and B.
    constexpr std::string_view DECLARE_TYPE = "_ZN7cubelab7dialect11DeclareTypeILi";
    if (symbol.name.starts_with(DECLARE_TYPE)) {
        const int type = symbol.name.at(DECLARE_TYPE.size()) - '0';
        // The vendor's build ignores the types of older chips, so that one source serves all.
        if (type > KERNEL_TYPE_MIX_AIC_1_2) {
            return 0;
        }
        const bool byQualifier = symbol.name.at(DECLARE_TYPE.size() + 4) == '1';
        return uint64_t{1} << (type + (byQualifier ? dialect::TYPE_BY_QUALIFIER_SHIFT : dialect::TYPE_IN_BODY_SHIFT));
    }
    for (const auto& [mark, fact] : MARKS) {
        if (!symbol.Defined() && symbol.name.find(mark) != std::string::npos) {
            return fact;
        }
    }
    return 0;
}

/// Adds the sections that it visits to `reached`.
CoreFunction Explore(const ElfObject& object, const ElfSymbol& root, std::set<uint32_t>& reached)
{
    CoreFunction function{.symbol = root.name, .weak = root.weak, .facts = 0, .callees = {}};
    std::vector<bool> seen(object.symbols.size());
    std::vector<uint32_t> sections{root.section};
    while (!sections.empty()) {
        const ElfSection& section = object.sections.at(sections.back());
        reached.insert(sections.back());
        sections.pop_back();
        for (const uint32_t reference : section.references) {
            if (seen.at(reference)) {
                continue;
            }
            seen[reference] = true;
            const ElfSymbol& symbol = object.symbols[reference];
            function.facts |= FactsOf(symbol);
            if (symbol.Defined()) {
                sections.push_back(symbol.section);
            } else if (symbol.isProtected) {
                function.callees.insert(symbol.name);
            }
        }
    }
    return function;
}

/// What the compiler's own start-up functions refer to. A kernel that they launch is not one of those.
std::set<uint32_t> SectionsUsedAtStartUp(const ElfObject& object)
{
    std::set<uint32_t> used;
    for (const ElfSymbol& symbol : object.symbols) {
        if (symbol.name.starts_with("__cxx_global_var_init") || symbol.name.starts_with("_GLOBAL__sub_I_")) {
            for (const uint32_t reference : object.sections.at(symbol.section).references) {
                used.insert(object.symbols.at(reference).section);
            }
        }
    }
    return used;
}

}  // namespace

bool IsKernelKey(const ElfSymbol& symbol) { return symbol.Defined() && symbol.name.ends_with(KERNEL_KEY); }

std::string KernelName(const std::string& key)
{
    const std::string name = boost::core::demangle(key.c_str());
    return name.substr(0, name.rfind("::"));
}

CoreCode FindCoreCode(const ElfObject& object)
{
    // Code refers to a static kernel's key by its section, not by its name.
    std::map<uint32_t, std::string> keysBySection;
    for (const ElfSymbol& symbol : object.symbols) {
        if (IsKernelKey(symbol)) {
            keysBySection[symbol.section] = symbol.name;
        }
    }
    CoreCode code;
    std::set<uint32_t> reached;
    for (const ElfSymbol& symbol : object.symbols) {
        // A dot marks a copy that the optimiser made.
        if (!symbol.function || !symbol.Defined() || symbol.name.find('.') != std::string::npos) {
            continue;
        }
        if (symbol.isProtected && !symbol.local) {
            code.exports.push_back(Explore(object, symbol, reached));
        }
        for (const uint32_t reference : object.sections.at(symbol.section).references) {
            if (const auto key = keysBySection.find(object.symbols.at(reference).section); key != keysBySection.end()) {
                code.kernels[key->second] = Explore(object, symbol, reached);
            }
        }
    }
    const std::set<uint32_t> initialized = SectionsUsedAtStartUp(object);
    for (const ElfSymbol& symbol : object.symbols) {
        if (symbol.data && symbol.local && object.sections.at(symbol.section).variable &&
            reached.contains(symbol.section) && initialized.contains(symbol.section)) {
            code.uninitialized.insert(boost::core::demangle(symbol.name.c_str()));
        }
    }
    return code;
}

}  // namespace cubelab::driver
