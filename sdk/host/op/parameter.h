// How an operator's definition describes one input, output or attribute.
#pragma once

#include <optional>

#include "sdk/host/op/implementation.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope : uint32_t { ALL, TILING, INVALID_SCOPE };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE, INVALID_TYPE };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    ScalarVar() = default;
    template <class Number>
    ScalarVar(ScalarType scalarType, Number number) : type(scalarType), value(static_cast<long double>(number))
    {
    }

    ScalarType type = ScalarType::UINT64;
    long double value = 0;  // holds any 64-bit integer
};

}  // namespace ops

namespace cubelab::op {

/// The types of a parameter, or its formats.
template <class Code>
struct Choices {
    std::vector<Code> codes;
    bool isFree = false;  // any of them in any combination; otherwise one for each combination
};

/// What an OpParamDef was told. A chip's own configuration overrules what it sets.
struct ParameterFacts {
    ge::AscendString name;
    std::optional<ops::Option> presence;
    Choices<ge::DataType> types;
    Choices<ge::Format> formats;
    std::optional<ops::Option> byValue;  // the host reads its values
    bool isScalar = false;
    bool isScalarList = false;
    ge::DataType scalarType = ge::DT_UNDEFINED;
    ge::AscendString scalarTypeFrom;
    bool makesContiguous = false;
    bool ignoresStrides = false;
    bool isShapedByKernel = false;
    uint32_t version = 0;
    std::vector<ops::ScalarVar> initialValues;  // one, or one for each combination
    ge::AscendString followed;
    ops::FollowType following = ops::FollowType::INVALID_TYPE;
};

struct AttributeFacts {
    ge::AscendString name;
    bool isRequired = true;
    AttributeValue value;  // the default, or an empty value of the attribute's type
    bool hasDefault = false;
    uint32_t version = 0;
};

}  // namespace cubelab::op

// A method of a builder: it does something, and returns its object.
#define CUBELAB_CHAINED(...) \
    {                        \
        __VA_ARGS__;         \
        return *this;        \
    }

namespace ops {

// clang-format off
class OpParamDef {
public:
    explicit OpParamDef(const char* name) { facts_.name = name; }
    const cubelab::op::ParameterFacts& Facts() const { return facts_; }

    OpParamDef& ParamType(Option presence) CUBELAB_CHAINED(facts_.presence = presence)
    OpParamDef& DataType(std::vector<ge::DataType> types) CUBELAB_CHAINED(facts_.types = {std::move(types), false})
    OpParamDef& DataTypeList(std::vector<ge::DataType> types) CUBELAB_CHAINED(facts_.types = {std::move(types), true})
    OpParamDef& Format(std::vector<ge::Format> formats) CUBELAB_CHAINED(facts_.formats = {std::move(formats), false})
    OpParamDef& FormatList(std::vector<ge::Format> formats) CUBELAB_CHAINED(facts_.formats = {std::move(formats), true})
    OpParamDef& Follow(const char* name, FollowType what = FollowType::ALL)
        CUBELAB_CHAINED(facts_.followed = name, facts_.following = what)
    OpParamDef& ValueDepend(Option option, DependScope = DependScope::ALL) CUBELAB_CHAINED(facts_.byValue = option)
    OpParamDef& AutoContiguous() CUBELAB_CHAINED(facts_.makesContiguous = true)
    OpParamDef& IgnoreContiguous() CUBELAB_CHAINED(facts_.ignoresStrides = true)
    OpParamDef& Scalar() CUBELAB_CHAINED(facts_.isScalar = true)
    OpParamDef& ScalarList() CUBELAB_CHAINED(facts_.isScalarList = true)
    OpParamDef& To(ge::DataType type) CUBELAB_CHAINED(facts_.scalarType = type)
    OpParamDef& To(const char* name) CUBELAB_CHAINED(facts_.scalarTypeFrom = name)
    OpParamDef& Version(uint32_t version) CUBELAB_CHAINED(facts_.version = version)
    OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
    OpParamDef& InitValue(const ScalarVar& value) CUBELAB_CHAINED(facts_.initialValues = {value})
    OpParamDef& InitValue(const std::vector<ScalarVar>& values) CUBELAB_CHAINED(facts_.initialValues = values)
    OpParamDef& OutputShapeDependOnCompute() CUBELAB_CHAINED(facts_.isShapedByKernel = true)

    // These serve graphs, documents, and the choice among kernels that were built beforehand.
    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
    OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>&) { return *this; }
    OpParamDef& FormatForBinQuery(const std::vector<ge::Format>&) { return *this; }
    OpParamDef& Comment(const char*) { return *this; }

private:
    cubelab::op::ParameterFacts facts_;
};

class OpAttrDef {
public:
    explicit OpAttrDef(const char* name) { facts_.name = name; }
    const cubelab::op::AttributeFacts& Facts() const { return facts_; }
    const ge::AscendString& GetName() const { return facts_.name; }
    bool IsRequired() const { return facts_.isRequired; }

    OpAttrDef& AttrType(Option presence) CUBELAB_CHAINED(facts_.isRequired = presence == REQUIRED)
    OpAttrDef& Version(uint32_t version) CUBELAB_CHAINED(facts_.version = version)
    OpAttrDef& Comment(const char*) { return *this; }

// The type alone, and the type with a default.
#define CUBELAB_ATTRIBUTE(Name, Given, Held)                 \
    OpAttrDef& Name() CUBELAB_CHAINED(facts_.value = Held()) \
    OpAttrDef& Name(Given value) CUBELAB_CHAINED(facts_.value = static_cast<Held>(value), facts_.hasDefault = true)
    CUBELAB_ATTRIBUTE(Bool, bool, bool)
    CUBELAB_ATTRIBUTE(Int, int64_t, int64_t)
    CUBELAB_ATTRIBUTE(Float, float, float)
    CUBELAB_ATTRIBUTE(String, const char*, ge::AscendString)
    CUBELAB_ATTRIBUTE(ListBool, const std::vector<bool>&, std::vector<bool>)
    CUBELAB_ATTRIBUTE(ListInt, const std::vector<int64_t>&, std::vector<int64_t>)
    CUBELAB_ATTRIBUTE(ListFloat, const std::vector<float>&, std::vector<float>)
    CUBELAB_ATTRIBUTE(ListListInt, const std::vector<std::vector<int64_t>>&, std::vector<std::vector<int64_t>>)
#undef CUBELAB_ATTRIBUTE

private:
    cubelab::op::AttributeFacts facts_;
};
// clang-format on

}  // namespace ops
