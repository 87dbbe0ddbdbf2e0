#include "tools/op/aclnn/signature.h"

#include "tools/data/refuse.h"
#include "tools/op/attribute.h"

namespace cubelab::aclnn {
namespace {

std::string LowerCamel(std::string_view name)
{
    std::string camel;
    for (size_t at = 0; at < name.size(); ++at) {
        const auto letter = static_cast<unsigned char>(name[at]);
        if (letter != '_') {
            camel += static_cast<char>(at == 0               ? std::tolower(letter)
                                       : name[at - 1] == '_' ? std::toupper(letter)
                                                             : letter);
        }
    }
    return camel;
}

Kind KindOf(const op::Parameter& input, bool valuesAsTensors)
{
    if (input.isScalar || input.isScalarList) {
        return input.isScalar ? Kind::Scalar : Kind::ScalarList;
    }
    if (input.isArray && !valuesAsTensors) {
        const ge::DataType type = input.types.codes.empty() ? ge::DT_INT64 : input.types.codes[0];
        return type == ge::DT_FLOAT ? Kind::FloatArray : type == ge::DT_BOOL ? Kind::BoolArray : Kind::IntArray;
    }
    return input.IsList() ? Kind::TensorList : Kind::Tensor;
}

Slot SlotOf(const op::AttributeFacts& attribute, size_t index)
{
    // In the order of AttributeValue's types, after the first.
    constexpr Kind KINDS[] = {Kind::Bool,      Kind::Int,      Kind::Float,     Kind::String,
                              Kind::BoolArray, Kind::IntArray, Kind::FloatArray};
    const size_t type = attribute.value.index() - 1;
    if (type >= std::size(KINDS)) {
        data::Refuse("its attribute {} {}", attribute.name.GetString(),
                     attribute.value.index() == 0 ? "has no type" : "is a " + op::TypeName(attribute.value));
    }
    const Kind kind = KINDS[type];
    const bool isNumber = kind == Kind::Bool || kind == Kind::Int || kind == Kind::Float;
    return {Role::Attribute, index, kind, LowerCamel(attribute.name.GetString()), !attribute.isRequired && !isNumber};
}

}  // namespace

std::vector<Slot> SignatureOf(const op::Definition& definition, uint32_t version, bool valuesAsTensors)
{
    std::vector<Slot> slots;
    for (size_t index = 0; index < definition.inputs.size(); ++index) {
        if (const op::Parameter& input = definition.inputs[index]; input.version <= version) {
            const bool isOutput = op::Find(definition.outputs, input.Name()).has_value();
            slots.push_back({Role::Input, index, KindOf(input, valuesAsTensors),
                             LowerCamel(input.Name()) + (isOutput ? "Ref" : ""), input.IsOptional(), isOutput});
        }
    }
    for (size_t index = 0; index < definition.attributes.size(); ++index) {
        if (definition.attributes[index].version <= version) {
            slots.push_back(SlotOf(definition.attributes[index], index));
        }
    }
    for (size_t index = 0; index < definition.outputs.size(); ++index) {
        if (const op::Parameter& output = definition.outputs[index]; !definition.InputOf(index)) {
            slots.push_back({Role::Output, index, output.IsList() ? Kind::TensorList : Kind::Tensor,
                             definition.outputs.size() == 1 ? "out" : LowerCamel(output.Name()) + "Out",
                             output.IsOptional(), output.isShapedByKernel});
        }
    }
    for (Slot& slot : slots) {
        slot.name += slot.isOptional ? "Optional" : "";
    }
    return slots;
}

std::string_view TypeName(Kind kind)
{
    constexpr std::string_view NAMES[] = {"aclTensor",    "aclTensorList", "aclScalar",   "aclScalarList",
                                          "aclBoolArray", "aclFloatArray", "aclIntArray", "bool",
                                          "double",       "int64_t",       "char*",       "aclOpExecutor"};
    return NAMES[static_cast<size_t>(kind)];
}

}  // namespace cubelab::aclnn
