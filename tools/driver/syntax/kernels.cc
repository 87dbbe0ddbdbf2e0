#include "tools/driver/syntax/kernels.h"

#include <algorithm>

namespace cubelab::driver {

std::optional<KernelRewriter::DeclaredType> KernelRewriter::TakeType(const Function& kernel)
{
    std::optional<DeclaredType> type;
    Index attributeEnd = NOWHERE;
    for (Index at = kernel.begin; at < kernel.end; ++at) {
        if (tokens_[at] == "__attribute__" || (tokens_[at] == "[" && tokens_[at + 1] == "[")) {
            attributeEnd = tokens_.Partner(at + 1);
        }
        const std::string_view attribute = at < attributeEnd ? tokens_[at] : "";
        if (tokens_[at] == "__cube__" || attribute == "aic") {
            type = {"::KERNEL_TYPE_AIC_ONLY", Pass::Cube};
            tokens_.Erase(at, at + 1);
        } else if (tokens_[at] == "__vector__" || attribute == "aiv") {
            type = {"::KERNEL_TYPE_AIV_ONLY", Pass::Vector};
            tokens_.Erase(at, at + 1);
        } else if ((tokens_[at] == "__mix__" || attribute == "core_ratio") && tokens_.Partner(at + 1) > at) {
            const Index end = tokens_.After(at + 1);
            type = {"::cubelab::dialect::MixedType" + tokens_.Spell(at + 1, end), std::nullopt};
            tokens_.Erase(tokens_[at - 2] == "bisheng" ? at - 2 : at, end);
        }
    }
    return type;
}

Index KernelRewriter::TakeDefaultType(Index name)
{
    const Index begin = name - 5;  // ::cubelab::dialect::
    const Index angle = tokens_.AnglePartner(name + 1);
    if (angle == NOWHERE) {
        return name;
    }
    const Index end = tokens_.After(angle + 1);
    defaultType_ = " " + tokens_.Spell(begin, end) + ";";
    tokens_.Erase(begin, end);
    return end - 1;
}

bool KernelRewriter::DeclaresTypeInBody(const Function& kernel) const
{
    for (Index at = kernel.end; at < tokens_.Partner(kernel.end); ++at) {
        // KERNEL_TASK_TYPE, whose last argument is true, overrules a default by itself.
        if (tokens_[at] == "DeclareType" && tokens_[tokens_.AnglePartner(at + 1) - 1] == "false") {
            return true;
        }
    }
    return false;
}

void KernelRewriter::NoteScheduleMode(const Function& kernel)
{
    for (Index at = kernel.begin; at < kernel.parameters; ++at) {
        if (tokens_[at] == "__schedmode__") {
            std::string& mode = scheduleModes_[tokens_[kernel.name]] = "";
            // Spell would give the blanks that have replaced it.
            for (Index word = at + 1; word < tokens_.After(at + 1); ++word) {
                mode += tokens_[word];
            }
        }
    }
}

std::string KernelRewriter::Stub(const Function& kernel, const std::vector<Parameter>& parameters) const
{
    const auto mode = scheduleModes_.find(tokens_[kernel.name]);
    std::string types;
    std::string arguments;
    for (const Parameter& parameter : parameters) {
        const char* expansion = parameter.pack ? "..." : "";
        types += (types.empty() ? "decltype(" : ", decltype(") + parameter.name + ")" + expansion;
        arguments += ", " + parameter.name + expansion;
    }
    return "::cubelab::dialect::LaunchKernel<" + types + ">({__func__, " + std::to_string(arch_) + ", &" +
           std::string(KERNEL_KEY) + ", __start_cubelab_kernels, __stop_cubelab_kernels" +
           (mode == scheduleModes_.end() ? "" : ", " + mode->second) + "}" + arguments + ");";
}

void KernelRewriter::AddLaunchFunction(const Function& kernel, const std::vector<Parameter>& parameters)
{
    if (!withLaunchFunctions_ || kernel.Has(tokens_, {"template", "static"})) {
        return;
    }
    LaunchFunction function = MakeLaunchFunction(tokens_, kernel, parameters);
    // Of several overloads, the first has the name.
    if (std::ranges::find(launchFunctions_, function.name, &LaunchFunction::name) == launchFunctions_.end()) {
        tokens_.InsertAfter(tokens_.Partner(kernel.end), function.definition);
        launchFunctions_.push_back(std::move(function));
    }
}

const Parameter* KernelRewriter::Workspace(const Function& kernel, const std::vector<Parameter>& parameters) const
{
    for (const Parameter& parameter : parameters) {
        for (Index at = parameter.begin; at < parameter.end; ++at) {
            if (tokens_[at] == "__kfc_workspace__") {
                return &parameter;
            }
        }
    }
    const size_t fromEnd = kernel.Has(tokens_, {"__workspace_then_tiling__"}) ? 2 : 1;
    const bool marked = kernel.Has(tokens_, {"__workspace_last__", "__workspace_then_tiling__"});
    return marked && parameters.size() >= fromEnd ? &parameters[parameters.size() - fromEnd] : nullptr;
}

Index KernelRewriter::Rewrite(Index keyword)
{
    const Function kernel = ParseFunction(tokens_, keyword);
    tokens_.Erase(keyword, keyword + 1);
    if (kernel.parameters == NOWHERE) {
        tokens_.Fail(keyword, "__global__ applies only to functions");
        return keyword;
    }
    if (kernel.Has(tokens_, {"__aicpu__"})) {
        tokens_.Fail(keyword, "cubelab does not run __aicpu__ kernels");
        return keyword;
    }
    std::optional<DeclaredType> type = TakeType(kernel);
    NoteScheduleMode(kernel);
    const std::string_view name = tokens_[kernel.name];
    const Index bodyEnd = tokens_.Partner(kernel.end);
    if (bodyEnd < kernel.end) {
        if (type) {
            prototypes_[name] = *type;
        }
        return kernel.end;
    }
    if (const auto prototype = prototypes_.find(name); !type && prototype != prototypes_.end()) {
        type = prototype->second;
    }
    if (!kernel.Has(tokens_, {"void", "auto", "typename", "enable_if_t"})) {
        tokens_.Fail(kernel.name, "a kernel must return void");
    }

    const std::string key(KERNEL_KEY);
    const std::vector<Parameter> parameters = NameParameters(tokens_, kernel.parameters);
    if (pass_ == Pass::Host) {
        tokens_.Erase(kernel.end + 1, bodyEnd);
        tokens_.InsertAfter(kernel.end, " static char " + key + "; " + Stub(kernel, parameters));
        AddLaunchFunction(kernel, parameters);
    } else if (type && type->only && type->only != pass_) {
        tokens_.Erase(kernel.end + 1, bodyEnd);
    } else {
        tokens_.Replace(keyword, "__attribute__((used, noinline))");
        tokens_.InsertAfter(kernel.end, " static char " + key + R"(; __asm__ volatile("" : : "r"(&)" + key + "));");
        if (type) {
            tokens_.InsertAfter(kernel.end, " ::cubelab::dialect::DeclareType<" + type->expression + ", true>();");
        } else if (!defaultType_.empty() && !DeclaresTypeInBody(kernel)) {
            tokens_.InsertAfter(kernel.end, defaultType_);
        }
        if (const Parameter* workspace = Workspace(kernel, parameters)) {
            tokens_.InsertAfter(kernel.end, " ::cubelab::sdk::SplitWorkspace(" + workspace->name + ");");
        }
        keptBody_ = true;
        return kernel.end;
    }
    droppedBody_ = true;
    return bodyEnd;
}

}  // namespace cubelab::driver
