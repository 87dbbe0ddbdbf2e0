#include "tools/op/build/kernel.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <sstream>

#include "tools/data/refuse.h"
#include "tools/driver/build.h"
#include "tools/driver/cache/store.h"
#include "tools/driver/loaded_kernel.h"
#include "tools/driver/out_of_scope.h"
#include "tools/driver/pass_flags.h"
#include "tools/driver/system/shared_library.h"
#include "tools/op/build/header_map.h"
#include "tools/op/build/kernel_outline.h"
#include "tools/op/build/tiling_source.h"
#include "tools/op/element_types.h"

namespace cubelab::op {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view HEADERS = R"(#include "kernel_type.h"
#include "kernel_tiling/kernel_tiling.h"
#include "sdk/ascendc/tiling_data.h"
)";

// The operator's function becomes a plain one, which only the cores that run it compile. The kernel around it does
// what the vendor's generated one does.
constexpr std::string_view WRAPPER = R"(#if {cores}
{headers}{structs}
constexpr uint64_t CUBELAB_FIXED_KEY = TILING_KEY_VAR;
#undef TILING_KEY_IS
#undef TILING_KEY_LIST
#define TILING_KEY_LIST(...) (::cubelab::sdk::IsAmong(CUBELAB_FIXED_KEY, __VA_ARGS__))
#define TILING_KEY_IS(key) TILING_KEY_LIST(key)
#undef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(...) static_assert(true)
#undef GET_TILING_DATA
#define GET_TILING_DATA(name, from) GET_TILING_DATA_WITH_STRUCT({tiling}, name, from)
#undef __global__
#undef __cube__
#undef __vector__
#undef __mix__
#define __global__ inline __aicore__
#define __cube__
#define __vector__
#define __mix__(cube, vector)
#include "{path}"
#undef __global__
#undef __cube__
#undef __vector__
#endif
namespace cubelab::op {{
__schedmode__(1) __global__ {qualifier} __aicore__ void {name}({parameters})
{{
#if {cores}
    {type}
    ::cubelab::sdk::SplitWorkspace({workspace});
    ::{call}({arguments});
#endif
}}
}}
#if !defined(__DAV_CUBE__) && !defined(__DAV_VEC__)
extern "C" void CubelabLaunch(int64_t blocks, void* stream, void* const* arguments)
{{
    const cubelab::dialect::LaunchScope launch(blocks, 0, stream);
    cubelab::op::{name}({passed});
}}
#endif
)";

void AddTypeMacros(Words& flags, const Definition& definition, const Combination& combination)
{
    std::set<std::string> named;
    auto entry = combination.parameters.begin();
    for (const std::vector<Parameter>* side : {&definition.inputs, &definition.outputs}) {
        for (const Parameter& parameter : *side) {
            const auto [type, format] = *entry++;
            const std::string name = boost::to_upper_copy(parameter.Name());
            if (named.insert(name).second) {
                flags.insert(flags.end(), {fmt::format("-DDTYPE_{}={}", name, SpellInKernel(type)),
                                           fmt::format("-DORIG_DTYPE_{}={}", name, NameOf(type)),
                                           fmt::format("-DFORMAT_{}=FORMAT_{}", name, ge::GetFormatName(format))});
            }
        }
    }
}

size_t ArgumentCount(const Definition& definition)
{
    constexpr size_t WORKSPACE_AND_TILING = 2;
    return definition.inputs.size() + definition.outputs.size() +
           (std::ranges::any_of(definition.outputs, &Parameter::isShapedByKernel) ? 1 : 0) + WORKSPACE_AND_TILING;
}

driver::Options OptionsFor(const Words& flags, const std::string& text, const Words& more)
{
    driver::Options options =
        driver::ParseOptions(driver::Command{flags}.Add(more).Add(driver::StoreText(text, ".asc")).words);
    options.archOption = "--chip ";
    return options;
}

/// Without the lines that lead from the wrapper to the user's file.
driver::CompileError Failure(const std::string& diagnostics)
{
    const std::string wrapper = "In file included from " + driver::Store().Path("");
    std::istringstream lines(diagnostics);
    std::string kept;
    for (std::string line; std::getline(lines, line);) {
        kept += line.find(wrapper) == std::string::npos ? line + '\n' : "";
    }
    return driver::CompileError(kept);
}

std::string Preprocess(const Words& flags, const KernelSource& source)
{
    const driver::Options options =
        OptionsFor(flags, fmt::format("{}{}#include \"{}\"\n", HEADERS, KeepOutlineMacros(), source.file.string()), {});
    const driver::Source& file = options.sources[0];
    driver::ProcessResult result = Run(CompilerCommand(options, file, driver::Pass::Vector)
                                           .Add(PreprocessorFlags(options, file, driver::Pass::Vector))
                                           .Add({"-E", "-x", "c++", file.path}));
    if (result.status != 0) {
        const std::string refusal = driver::RefusalByName(result.err);
        throw Failure(refusal.empty() ? result.err : refusal);
    }
    return std::move(result.out);
}

std::string Wrap(const Definition& definition, const KernelSource& source, const KernelOutline& outline, uint64_t key)
{
    const size_t count = ArgumentCount(definition);
    if (outline.parameterCount != count) {
        data::Refuse(
            "the kernel {} has {} parameters, where its definition gives {}: the inputs, the outputs, the "
            "workspace and the tiling data",
            definition.kernelFunction, outline.parameterCount, count);
    }
    Words names;
    Words passed;
    for (size_t index = 0; index < count; ++index) {
        names.push_back(fmt::format("cubelabArgument{}", index));
        passed.push_back(fmt::format("static_cast<GM_ADDR>(arguments[{}])", index));
    }
    const bool isCube = outline.type.ends_with("AIC_ONLY") || outline.type.ends_with("AIC_1_0");
    const bool isVector = outline.type.ends_with("AIV_ONLY") || outline.type.ends_with("AIV_1_0");
    const std::string registered = TilingStructFor(definition, key);
    const std::string tiling = !outline.tilingStruct.empty() ? outline.tilingStruct
                               : !registered.empty()         ? registered
                                                             : "TypeFromREGISTER_TILING_DEFAULT";
    return fmt::format(
        WRAPPER, fmt::arg("headers", HEADERS), fmt::arg("path", source.file.string()),
        fmt::arg("cores", isCube     ? "defined(__DAV_CUBE__)"
                          : isVector ? "defined(__DAV_VEC__)"
                                     : "defined(__DAV_CUBE__) || defined(__DAV_VEC__)"),
        fmt::arg("qualifier", !outline.type.ends_with("_ONLY") ? ""
                              : isCube                         ? "__cube__"
                                                               : "__vector__"),
        fmt::arg("type", outline.type.empty() ? "" : "::cubelab::dialect::DeclareType<" + outline.type + ", true>();"),
        fmt::arg("structs", TilingSource(definition, outline.definedStructs)), fmt::arg("tiling", tiling),
        fmt::arg("name", definition.kernelFunction), fmt::arg("call", outline.call),
        fmt::arg("parameters", "GM_ADDR " + boost::join(names, ", GM_ADDR ")), fmt::arg("workspace", names[count - 2]),
        fmt::arg("arguments", boost::join(names, ", ")), fmt::arg("passed", boost::join(passed, ", ")));
}

}  // namespace

Kernel BuildKernel(const Definition& definition, const KernelSource& source, const Combination& combination,
                   uint64_t key)
{
    if (source.file.native().find_first_of("\"\n\r") != std::string::npos) {
        data::Refuse("'{}' cannot be included, for the quote or the line break in it", source.file.string());
    }
    std::filesystem::path home = source.file.parent_path();
    while (home.has_relative_path() && home.filename() != "op_kernel") {
        home = home.parent_path();
    }
    home = home.has_relative_path() ? home : source.file.parent_path();

    // Warnings about a repository's style are not the user's to mend.
    Words flags = {"--npu-arch=" + std::string(definition.chip->arch->name), "-Wno-everything", "-DCUBELAB_KERNEL_ONLY",
                   fmt::format("-DTILING_KEY_VAR={}UL", key)};
    AddTypeMacros(flags, definition, combination);
    std::ranges::copy(source.options, std::back_inserter(flags));
    flags.push_back("-I" + home.string());

    driver::Recipe recipe = {flags, IncludeDirectories(flags)};
    recipe.words.insert(recipe.words.end(),
                        {CUBELAB_BUILDERS, source.file, definition.kernelFunction, TilingSource(definition, {}),
                         TilingStructFor(definition, key), std::to_string(ArgumentCount(definition))});
    const driver::CachedFile library = driver::FindOrMake(recipe, [&](const std::string& output) {
        std::ranges::copy(MapHeaders(source.file, SourceTree(home, *definition.chip->arch), flags),
                          std::back_inserter(flags));
        const KernelOutline outline = ReadOutline(Preprocess(flags, source), definition.kernelFunction, key);
        return Build(
            OptionsFor(flags, Wrap(definition, source, outline, key), {"-shared", "-Wl,--no-undefined", "-o", output}));
    });
    if (library.path.empty()) {
        throw Failure(library.diagnostics);
    }
    return {reinterpret_cast<decltype(Kernel::launch)>(driver::LoadSymbol(library.path, "CubelabLaunch")),
            library.diagnostics, library.built};
}

}  // namespace cubelab::op
