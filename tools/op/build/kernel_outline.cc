#include "tools/op/build/kernel_outline.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "ascendc/host_api/tiling/template_argument.h"
#include "tools/data/refuse.h"
#include "tools/op/build/template_arguments.h"

namespace cubelab::op {
namespace {

using driver::Index;
using driver::ListItem;
using driver::Tokens;

std::string TypeOfCode(uint64_t code)
{
    static const std::map<uint64_t, std::string> NAMES = {
        {ASCENDC_TPL_AIV_ONLY, "AIV_ONLY"},       {ASCENDC_TPL_AIC_ONLY, "AIC_ONLY"},
        {ASCENDC_TPL_MIX_AIV_1_0, "MIX_AIV_1_0"}, {ASCENDC_TPL_MIX_AIC_1_0, "MIX_AIC_1_0"},
        {ASCENDC_TPL_MIX_AIC_1_1, "MIX_AIC_1_1"}, {ASCENDC_TPL_MIX_AIC_1_2, "MIX_AIC_1_2"}};
    return NAMES.contains(code) ? "KERNEL_TYPE_" + NAMES.at(code) : "";
}

class Reader {
public:
    Reader(std::string_view text, std::string function, uint64_t key)
        : tokens_(text), function_(std::move(function)), key_(key)
    {
    }

    KernelOutline Read()
    {
        for (Index at = 0; at < tokens_.Size(); ++at) {
            Visit(at);
        }
        if (outline_.call.empty()) {
            data::Refuse("the kernel's source has no __global__ function {}{}", function_,
                         otherKernels_.empty() ? "" : fmt::format(", but {}", fmt::join(otherKernels_, ", ")));
        }
        // Where the defaults differ, each stands under its own condition, and the compiler keeps the right one.
        if (outline_.type.empty() && defaultTypes_.size() == 1) {
            outline_.type = *defaultTypes_.begin();
        }
        if (const std::optional<TemplateChoice> choice = isTemplate_ ? DecodeKey(tokens_, key_) : std::nullopt) {
            outline_.call += fmt::format("<{}>", fmt::join(choice->arguments, ", "));
            outline_.type = choice->kernelType ? TypeOfCode(*choice->kernelType) : outline_.type;
            outline_.tilingStruct = choice->tilingStruct.empty() ? outline_.tilingStruct : choice->tilingStruct;
        } else if (!keys_.empty() && !keys_.contains(key_) && !keys_.contains(std::nullopt)) {
            data::Refuse("tiling chose the key {}, and for these types the kernel has no TILING_KEY_IS({})", key_,
                         key_);
        }
        return outline_;
    }

private:
    void Visit(Index at)
    {
        const std::string_view token = tokens_[at];
        if (token == "__global__") {
            NoteKernel(ParseFunction(tokens_, at));
        } else if (token == "struct" || token == "class") {
            NoteStruct(at + 1);
        } else if (token.starts_with("TILING_KEY_") || token.starts_with("KERNEL_TASK_TYPE") ||
                   token == "REGISTER_TILING_DEFAULT") {
            NoteMacro(token, MacroArguments(tokens_, at));
        }
    }

    void NoteStruct(Index name)
    {
        while (tokens_.IsAny(name, {"alignas", "__attribute__", "["})) {
            name = tokens_.After(tokens_[name] == "[" ? name : name + 1);
        }
        if (tokens_.IsAny(name + 1, {"{", ":", "final"})) {
            outline_.definedStructs.emplace(tokens_[name]);
        }
    }

    void NoteMacro(std::string_view macro, const std::vector<ListItem>& arguments)
    {
        if (arguments.empty()) {
            return;
        }
        if (macro == "TILING_KEY_IS" || macro == "TILING_KEY_LIST") {
            for (const ListItem& argument : arguments) {
                keys_.insert(Evaluate(tokens_, argument));
            }
        } else if (macro == "KERNEL_TASK_TYPE_DEFAULT") {
            defaultTypes_.emplace(tokens_[arguments[0].end - 1]);
        } else if (macro == "KERNEL_TASK_TYPE" && Evaluate(tokens_, arguments[0]) == key_) {
            outline_.type = tokens_[arguments.back().end - 1];
        } else if (macro == "REGISTER_TILING_DEFAULT" && outline_.tilingStruct.empty()) {
            outline_.tilingStruct = tokens_.Spell(arguments[0].begin, arguments.back().end);
        }
    }

    void NoteKernel(const driver::Function& kernel)
    {
        if (kernel.parameters == driver::NOWHERE) {
            return;
        }
        if (tokens_[kernel.name] != function_) {
            otherKernels_.emplace(tokens_[kernel.name]);
            return;
        }
        outline_.call = function_;
        outline_.parameterCount = SplitList(tokens_, kernel.parameters, tokens_.Partner(kernel.parameters)).size();
        isTemplate_ = kernel.Has(tokens_, {"template"});
        for (Index at = kernel.begin; at < kernel.parameters; ++at) {
            if (tokens_.IsAny(at, {"__cube__", "__vector__"})) {
                outline_.type = tokens_[at] == "__cube__" ? "KERNEL_TYPE_AIC_ONLY" : "KERNEL_TYPE_AIV_ONLY";
            } else if (tokens_[at] == "__mix__") {
                outline_.type = "::cubelab::dialect::MixedType" + tokens_.Spell(at + 1, tokens_.After(at + 1));
            }
        }
    }

    Tokens tokens_;
    std::string function_;
    uint64_t key_;
    KernelOutline outline_;
    bool isTemplate_ = false;
    std::set<std::optional<uint64_t>> keys_;  // nothing stands for one that is no plain number
    std::set<std::string> defaultTypes_;
    std::set<std::string> otherKernels_;
};

}  // namespace

std::string KeepOutlineMacros()
{
    return "#define CUBELAB_READ_KEYS\n#undef TILING_KEY_IS\n#undef TILING_KEY_LIST\n#undef KERNEL_TASK_TYPE\n"
           "#undef KERNEL_TASK_TYPE_DEFAULT\n#undef REGISTER_TILING_DEFAULT\n";
}

KernelOutline ReadOutline(std::string_view preprocessed, const std::string& function, uint64_t key)
{
    return Reader(preprocessed, function, key).Read();
}

}  // namespace cubelab::op
