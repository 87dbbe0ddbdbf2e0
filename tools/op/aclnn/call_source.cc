#include "tools/op/aclnn/call_source.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <set>

#include "tools/data/refuse.h"
#include "tools/op/aclnn/signature.h"

namespace cubelab::aclnn {
namespace {

constexpr std::string_view HEADER = R"(/* Written by cubelab-opbuild, from the definition of {operator}. */
#ifndef {guard}
#define {guard}

#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {{
#endif
{functions}
#ifdef __cplusplus
}}
#endif

#endif
)";

constexpr std::string_view SOURCE = R"(// Written by cubelab-opbuild, from the definition of {operator}.
#include "{header}"

#include "sdk/host/op/generated_call.h"

extern const cubelab::aclnn::PackedKernels {kernels};
{functions})";

std::string Declare(const Slot& slot)
{
    const bool isObject = TypeName(slot.kind).starts_with("acl");
    return fmt::format("{}{}{} {}", isObject && !slot.isChanged ? "const " : "", TypeName(slot.kind),
                       isObject ? "*" : "", slot.name);
}

std::set<uint32_t> VersionsOf(const op::Definition& definition)
{
    std::set<uint32_t> versions = {0};
    for (const op::Parameter& input : definition.inputs) {
        versions.insert(input.version);
    }
    for (const op::AttributeFacts& attribute : definition.attributes) {
        versions.insert(attribute.version);
    }
    return versions;
}

struct Functions {
    std::string declarations;
    std::string definitions;
};

Functions FunctionsOf(const op::Definition& definition, const Naming& naming, uint32_t version)
{
    Functions functions;
    const std::string name =
        naming.functionPrefix + definition.name + (version == 0 ? "" : fmt::format("V{}", version));
    const auto add = [&](const std::string& head, const char* callee, bool valuesAsTensors, const std::string& passed) {
        functions.declarations += fmt::format("\n__attribute__((visibility(\"default\")))\naclnnStatus {};\n", head);
        functions.definitions += fmt::format(
            "\naclnnStatus {}\n{{\n    return cubelab::aclnn::{}({{&{}, \"{}\", __func__, __builtin_return_address(0), "
            "{}, {}}},\n"
            "        {});\n}}\n",
            head, callee, KernelsSymbol(naming.package), definition.name, version, valuesAsTensors, passed);
    };
    const auto addFirstPhase = [&](bool valuesAsTensors) {
        std::string parameters;
        std::vector<std::string> names;
        for (const Slot& slot : SignatureOf(definition, version, valuesAsTensors)) {
            parameters += fmt::format("\n    {},", Declare(slot));
            names.push_back(slot.name);
        }
        add(fmt::format("{}{}GetWorkspaceSize({}\n    uint64_t* workspaceSize,\n    aclOpExecutor** executor)", name,
                        valuesAsTensors ? "Tensor" : "", parameters),
            "Prepare", valuesAsTensors, fmt::format("{{{}}}, workspaceSize, executor", boost::join(names, ", ")));
    };
    addFirstPhase(false);
    if (std::ranges::any_of(definition.inputs, &op::Parameter::isArray)) {
        addFirstPhase(true);
    }
    add(name + "(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)", "Execute",
        false, "workspace, workspaceSize, executor, stream");
    return functions;
}

}  // namespace

std::map<std::string, std::string> CallSources(const op::Definition& definition, const Naming& naming)
{
    std::map<std::string, std::string> files;
    for (const uint32_t version : VersionsOf(definition)) {
        const std::string stem = fmt::format("{}_{}{}", naming.filePrefix, op::SnakeCase(definition.name),
                                             version == 0 ? "" : fmt::format("_v{}", version));
        const Functions functions = FunctionsOf(definition, naming, version);
        files[stem + ".h"] = fmt::format(HEADER, fmt::arg("operator", definition.name),
                                         fmt::arg("guard", boost::to_upper_copy(stem) + "_H_"),
                                         fmt::arg("functions", functions.declarations));
        files[stem + ".cpp"] = fmt::format(
            SOURCE, fmt::arg("operator", definition.name), fmt::arg("header", stem + ".h"),
            fmt::arg("kernels", KernelsSymbol(naming.package)), fmt::arg("functions", functions.definitions));
    }
    return files;
}

std::string KernelsSymbol(const std::string& package)
{
    std::string symbol = "cubelabKernelsOf_" + package;
    std::ranges::replace_if(symbol, !boost::is_alnum(), '_');
    return symbol;
}

}  // namespace cubelab::aclnn
