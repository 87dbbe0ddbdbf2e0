// OpDef: an operator's inputs, outputs and attributes, the chips that it is for, and the types that it takes on each.
#pragma once

#include <deque>
#include <map>

#include "sdk/host/op/graph_operator.h"
#include "sdk/host/op/parameter.h"

namespace cubelab::op {

/// The entry of that name, which is added if it is new. Those that were handed out earlier stay where they are.
template <class Entry>
Entry& Named(std::deque<Entry>& entries, const char* name)
{
    for (Entry& entry : entries) {
        if (entry.Facts().name == name) {
            return entry;
        }
    }
    return entries.emplace_back(name);
}

struct ConfigurationFacts {
    std::deque<ops::OpParamDef> inputs;
    std::deque<ops::OpParamDef> outputs;
    std::map<ge::AscendString, ge::AscendString> settings;
};

}  // namespace cubelab::op

namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator&, const ge::AscendString&, ge::AscendString&);

/// Registers a check for the compiler of graphs.
struct OpCheckFuncHelper {
    OpCheckFuncHelper(const ge::AscendString& /*check*/, const ge::AscendString& /*name*/, OP_CHECK_FUNC) {}
    OpCheckFuncHelper(const ge::AscendString& /*name*/, PARAM_GENERALIZE_FUNC) {}
};
}  // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"
#define FUNC_GET_OP_SUPPORT_INFO "get_op_support_info"
#define FUNC_GET_SPECIFIC_INFO "get_op_specific_info"

namespace ops {

enum class FormatCheckOption : uint32_t { DEFAULT, STRICT, MAX };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };

// clang-format off
/// What differs on one family of chips.
class OpAICoreConfig {
public:
    OpAICoreConfig() = default;
    OpAICoreConfig(const char* /*family*/) {}
    const cubelab::op::ConfigurationFacts& Facts() const { return facts_; }

    OpParamDef& Input(const char* name) { return cubelab::op::Named(facts_.inputs, name); }
    OpParamDef& Output(const char* name) { return cubelab::op::Named(facts_.outputs, name); }
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) CUBELAB_CHAINED(facts_.settings[key] = value)

    // These serve the compiler of graphs.
    OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
    OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
    OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
    OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
    OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
    OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }

private:
    cubelab::op::ConfigurationFacts facts_;
};

class OpAICoreDef {
public:
    const std::map<ge::AscendString, OpAICoreConfig>& Configurations() const { return configurations_; }
    bool LaunchesWhenEmpty() const { return launchesWhenEmpty_; }
    gert::OpImplRegisterV2::TilingKernelFunc GetTiling() const { return tile_; }

    OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) CUBELAB_CHAINED(tile_ = function)
    OpAICoreDef& AddConfig(const char* family, const OpAICoreConfig& configuration = {})
        CUBELAB_CHAINED(configurations_[family] = configuration)
    OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches) CUBELAB_CHAINED(launchesWhenEmpty_ = launches)

    // These serve the compiler of graphs.
    optiling::OP_CHECK_FUNC GetCheckSupport() const { return nullptr; }
    OpAICoreDef& SetCheckSupport(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef& SetOpSelectFormat(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef& SetOpSupportInfo(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef& SetOpSpecInfo(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef& SetParamGeneralize(optiling::PARAM_GENERALIZE_FUNC) { return *this; }

private:
    std::map<ge::AscendString, OpAICoreConfig> configurations_;
    gert::OpImplRegisterV2::TilingKernelFunc tile_ = nullptr;
    bool launchesWhenEmpty_ = false;
};

class OpDef {
public:
    explicit OpDef(const char* /*name*/) {}
    const cubelab::op::ConfigurationFacts& Facts() const { return common_.Facts(); }
    const std::deque<OpAttrDef>& Attributes() const { return attributes_; }
    gert::OpImplRegisterV2::InferShapeKernelFunc GetInferShape() const { return inferShape_; }
    gert::OpImplRegisterV2::InferDataTypeKernelFunc GetInferDataType() const { return inferType_; }

    OpParamDef& Input(const char* name) { return common_.Input(name); }
    OpParamDef& Output(const char* name) { return common_.Output(name); }
    OpAttrDef& Attr(const char* name) { return cubelab::op::Named(attributes_, name); }
    OpAICoreDef& AICore() { return core_; }
    OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) CUBELAB_CHAINED(inferShape_ = function)
    OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function)
        CUBELAB_CHAINED(inferType_ = function)

    // These serve graphs and documents.
    OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc) { return *this; }
    OpDef& FormatMatchMode(FormatCheckOption) { return *this; }
    OpDef& EnableFallBack() { return *this; }
    OpDef& Comment(CommentSection, const char*) { return *this; }

    __attribute__((unavailable("cubelab has one card, so it runs no operator that communicates"))) OpDef& MC2();
    __attribute__((unavailable("cubelab does not model the AI CPU"))) OpDef& AICPU();

private:
    OpAICoreConfig common_;
    std::deque<OpAttrDef> attributes_;
    OpAICoreDef core_;
    gert::OpImplRegisterV2::InferShapeKernelFunc inferShape_ = nullptr;
    gert::OpImplRegisterV2::InferDataTypeKernelFunc inferType_ = nullptr;
};
// clang-format on

}  // namespace ops

#define OP_ADD(Name, ...) \
    CUBELAB_AT_START(bool)::cubelab::op::Register({#Name, [](const char* name) -> ::ops::OpDef { return Name(name); }})
#define REGISTER_OP_AICORE_CONFIG(Name, family, function) \
    CUBELAB_AT_START(bool)::cubelab::op::Register({#Name, nullptr, nullptr, nullptr, function, #family})
