// IMPL_OP and its kin: the functions of an operator, registered apart from its definition.
#pragma once

#include <memory>
#include <variant>

#include "sdk/host/op/inference_contexts.h"
#include "sdk/host/op/registry.h"
#include "sdk/host/op/text.h"
#include "sdk/host/op/tiling_context.h"

namespace cubelab::op {

/// Nothing stands for an attribute that has no value.
using AttributeValue = std::variant<std::monostate, bool, int64_t, float, ge::AscendString, std::vector<bool>,
                                    std::vector<int64_t>, std::vector<float>, std::vector<std::vector<int64_t>>>;

/// What one registration gives. The rest is null or empty.
struct Implementation {
    ge::graphStatus (*inferShape)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*inferType)(gert::InferDataTypeContext*) = nullptr;
    ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
    ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
    std::shared_ptr<void> (*makeCompileInfo)() = nullptr;
    size_t tilingCapacity = 0;
    std::vector<int32_t> inputsByValue;             // whose values the host reads
    std::vector<int32_t> outputsShapedByKernel;     // whose shapes only the kernel knows
    std::vector<AttributeValue> privateAttributes;  // they follow those of the definition
};

}  // namespace cubelab::op

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpExecuteContext;

class OpImplRegisterV2 {
public:
    using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
    using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
    using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
    using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
    using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);

    explicit OpImplRegisterV2(const char* name) : functions_(std::make_shared<cubelab::op::Implementation>())
    {
        cubelab::op::Register({name, nullptr, functions_.get()});
    }

    OpImplRegisterV2& InferShape(InferShapeKernelFunc function) { return Set(functions_->inferShape, function); }
    OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) { return Set(functions_->inferType, function); }
    OpImplRegisterV2& InferOutDataTypeSameWithFirstInput()
    {
        return InferDataType([](InferDataTypeContext* context) {
            for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
                context->SetOutputDataType(index, context->GetInputDataType(0));
            }
            return ge::GRAPH_SUCCESS;
        });
    }

    OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t capacity = 0)
    {
        functions_->tilingCapacity = capacity;
        return Set(functions_->tile, function);
    }

    template <class CompileInfo>
    OpImplRegisterV2& TilingParse(TilingParseFunc function)
    {
        functions_->makeCompileInfo = []() -> std::shared_ptr<void> { return std::make_shared<CompileInfo>(); };
        return Set(functions_->parse, function);
    }

    OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs)
    {
        functions_->inputsByValue.insert(functions_->inputsByValue.end(), inputs);
        return *this;
    }
    /// Tiling always runs on the host here.
    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                                 std::initializer_list<TilingPlacement> /*where*/ = {})
    {
        return InputsDataDependency(inputs);
    }
    OpImplRegisterV2& HostInputs(std::initializer_list<int32_t> inputs) { return InputsDataDependency(inputs); }
    OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t> outputs)
    {
        return Set(functions_->outputsShapedByKernel, outputs);
    }

    OpImplRegisterV2& PrivateAttr(const char* /*name*/) { return AddPrivate({}); }
    OpImplRegisterV2& PrivateAttr(const char* /*name*/, bool value) { return AddPrivate(value); }
    OpImplRegisterV2& PrivateAttr(const char* /*name*/, int64_t value) { return AddPrivate(value); }
    OpImplRegisterV2& PrivateAttr(const char* /*name*/, float value) { return AddPrivate(value); }
    OpImplRegisterV2& PrivateAttr(const char* /*name*/, const char* text) { return AddPrivate(ge::AscendString(text)); }
    OpImplRegisterV2& PrivateAttr(const char* /*name*/, const std::vector<int64_t>& list) { return AddPrivate(list); }
    OpImplRegisterV2& PrivateAttr(const char* /*name*/, const std::vector<float>& list) { return AddPrivate(list); }

    // These serve graphs, and the choice among kernels that were built beforehand. Nothing calls them here.
    OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc) { return *this; }
    OpImplRegisterV2& GenSimplifiedKey(ge::graphStatus (*)(TilingContext*, char*)) { return *this; }
    OpImplRegisterV2& OpExecuteFunc(ge::graphStatus (*)(OpExecuteContext*)) { return *this; }
    OpImplRegisterV2& NullableOutputs(std::initializer_list<int32_t>) { return *this; }

private:
    template <class Member, class Value>
    OpImplRegisterV2& Set(Member& member, const Value& value)
    {
        member = value;
        return *this;
    }

    OpImplRegisterV2& AddPrivate(const cubelab::op::AttributeValue& value)
    {
        functions_->privateAttributes.push_back(value);
        return *this;
    }

    std::shared_ptr<cubelab::op::Implementation> functions_;
};

}  // namespace gert

#define IMPL_OP(Name) CUBELAB_AT_START(::gert::OpImplRegisterV2)::gert::OpImplRegisterV2(#Name)
#define IMPL_OP_INFERSHAPE(Name) CUBELAB_AT_START(::gert::OpImplRegisterV2)::gert::OpImplRegisterV2(#Name)
#define IMPL_OP_OPTILING(Name) CUBELAB_AT_START(::gert::OpImplRegisterV2)::gert::OpImplRegisterV2(#Name)
// Tiling that may sink to the device is the same function, and runs on the host.
#define DEVICE_IMPL_OP_OPTILING(Name) CUBELAB_AT_START(::gert::OpImplRegisterV2)::gert::OpImplRegisterV2(#Name)
