#include "tools/op/aclnn/arguments.h"

#include <algorithm>

#include "model/runtime/runtime.h"
#include "tools/data/convert.h"
#include "tools/op/aclnn/signature.h"
#include "tools/op/aclnn/view.h"
#include "tools/op/combination.h"
#include "tools/op/element_types.h"

namespace cubelab::aclnn {
namespace {

using sdk::Refuse;

template <class T>
aclScalar ScalarOf(aclDataType type, T value)
{
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {type, {bytes.begin(), bytes.end()}};
}

template <class Array>
std::vector<aclScalar> ScalarsOf(aclDataType type, const Array& array)
{
    std::vector<aclScalar> scalars;
    for (const auto value : array.values) {
        scalars.push_back(ScalarOf(type, value));
    }
    return scalars;
}

/// Of an input that is given on the host.
std::vector<aclScalar> NumbersOf(const Slot& slot, const void* object)
{
    switch (slot.kind) {
        case Kind::BoolArray: return ScalarsOf(ACL_BOOL, Live<aclBoolArray>(object, slot.name));
        case Kind::FloatArray: return ScalarsOf(ACL_FLOAT, Live<aclFloatArray>(object, slot.name));
        case Kind::IntArray: return ScalarsOf(ACL_INT64, Live<aclIntArray>(object, slot.name));
        case Kind::Scalar: return {Live<aclScalar>(object, slot.name)};
        default: break;
    }
    std::vector<aclScalar> scalars;
    for (const aclScalar* member : Live<aclScalarList>(object, slot.name).values) {
        scalars.push_back(Live<aclScalar>(member, "a member of " + slot.name));
    }
    return scalars;
}

std::string BytesAs(ge::DataType type, const aclScalar& number)
{
    const data::Matrix given(op::StoredAs(static_cast<ge::DataType>(number.type)), {1, 1});
    std::ranges::copy(number.bytes, given.Data());
    if (static_cast<ge::DataType>(number.type) == type) {
        return std::string(given.View());
    }
    const data::Matrix converted(op::StoredAs(type), {1, 1});
    const double value = type == ge::DT_BOOL ? static_cast<double>(ValueAt(given, 0) != 0) : ValueAt(given, 0);
    WriteValues(converted, 0, 1, &value);
    return std::string(converted.View());
}

op::AttributeValue AttributeOf(const Slot& slot, const Argument& argument)
{
    switch (slot.kind) {
        case Kind::Bool: return argument.integer != 0;
        case Kind::Int: return argument.integer;
        case Kind::Float: return static_cast<float>(argument.real);
        case Kind::BoolArray: return Live<aclBoolArray>(argument.pointer, slot.name).values;
        case Kind::FloatArray: return Live<aclFloatArray>(argument.pointer, slot.name).values;
        case Kind::IntArray: return Live<aclIntArray>(argument.pointer, slot.name).values;
        default: return ge::AscendString(&Pointee(static_cast<const char*>(argument.pointer), slot.name));
    }
}

/// Such a format only names the axes, and does not move an element.
bool IsPlain(ge::Format format)
{
    constexpr aclFormat PLAIN[] = {ACL_FORMAT_ND,    ACL_FORMAT_NCHW,  ACL_FORMAT_NHWC, ACL_FORMAT_HWCN,
                                   ACL_FORMAT_NDHWC, ACL_FORMAT_NCDHW, ACL_FORMAT_NC,   ACL_FORMAT_NCL};
    return std::ranges::count(PLAIN, static_cast<aclFormat>(format)) != 0;
}

class Binder {
public:
    Binder(const op::Definition& definition, const Entry& entry)
        : definition_(definition),
          entry_(entry),
          bound_{op::Call(definition), Operands(definition.inputs.size()), Operands(definition.outputs.size())}
    {
        std::ranges::for_each(bound_.call.outputs, &std::vector<op::Tensor>::clear);
    }

    void Add(const Slot& slot, const Argument& argument)
    {
        if (argument.pointer == nullptr &&
            (slot.isOptional || (slot.role == Role::Input && slot.kind == Kind::TensorList))) {
            return;
        }
        if (slot.role == Role::Attribute) {
            bound_.call.attributes[slot.index] = AttributeOf(slot, argument);
        } else if (slot.kind == Kind::Tensor) {
            AddTensor(slot, argument.pointer, slot.name);
        } else if (slot.kind == Kind::TensorList) {
            const std::vector<const aclTensor*>& members = Live<aclTensorList>(argument.pointer, slot.name).values;
            for (size_t member = 0; member < members.size(); ++member) {
                AddTensor(slot, members[member], fmt::format("{}[{}]", slot.name, member));
            }
        } else {
            const std::vector<aclScalar>& numbers = numbers_[slot.index] = NumbersOf(slot, argument.pointer);
            bound_.call.inputs[slot.index] = {{.shape = op::Extents{std::ssize(numbers)}}};
            bound_.inputs[slot.index] = {{.name = slot.name, .values = std::make_shared<std::string>()}};
        }
    }

    BoundCall Finish()
    {
        for (const auto& [index, numbers] : numbers_) {
            ChooseType(index, numbers);
        }
        op::Complete(definition_, bound_.call);
        for (const auto& [index, numbers] : numbers_) {
            op::Tensor& tensor = bound_.call.inputs[index][0];
            std::string& bytes = *bound_.inputs[index][0].values;
            for (const aclScalar& number : numbers) {
                bytes += BytesAs(*tensor.type, number);
            }
            tensor.values = bytes.data();
        }
        return std::move(bound_);
    }

private:
    /// PyTorch calls any tensor of four axes NCHW, so one plain format stands for another.
    ge::Format FormatFor(size_t parameter, ge::Format given) const
    {
        std::vector<ge::Format> listed;
        for (size_t combination = 0; combination < op::CombinationCount(definition_); ++combination) {
            std::ranges::copy_if(op::FormatsOf(definition_, parameter, combination), std::back_inserter(listed),
                                 IsPlain);
        }
        if (!IsPlain(given) || std::ranges::count(listed, given) != 0) {
            return given;
        }
        return listed.empty() || std::ranges::count(listed, ge::FORMAT_ND) != 0 ? ge::FORMAT_ND : listed[0];
    }

    void AddTensor(const Slot& slot, const void* object, const std::string& name)
    {
        const bool isInput = slot.role == Role::Input;
        const op::Parameter& parameter = (isInput ? definition_.inputs : definition_.outputs)[slot.index];
        Operand operand = {name, Shared<aclTensor>(object, name)};
        const aclTensor& view = operand.view = *operand.given;
        if (std::ranges::any_of(view.shape, [](int64_t extent) { return extent < 0; })) {
            Refuse(ACLNN_ERR_PARAM_INVALID, "{} has the shape {}", name, op::Spell(view.shape));
        }
        op::Tensor tensor = {
            static_cast<ge::DataType>(view.type), view.shape,
            FormatFor(slot.index + (isInput ? 0 : definition_.inputs.size()), static_cast<ge::Format>(view.format))};
        if (!IsPlain(*tensor.format)) {
            tensor.storageShape = view.storageShape;
        } else if (!IsContiguous(view) && !parameter.ignoresStrides) {
            operand.needsCopy = isInput && std::ranges::any_of(definition_.inputs, &op::Parameter::makesContiguous);
            if (!operand.needsCopy) {
                WarnOfStrides(name, isInput);
            }
        }
        if (isInput && parameter.byValue.value_or(ops::IGNORE) != ops::IGNORE) {
            CheckOnDevice(view, name);
            operand.values = std::make_shared<std::string>(BytesOf(view), '\0');
            Gather(view, reinterpret_cast<std::byte*>(operand.values->data()), entry_.site);
            tensor.values = operand.values->data();
        }
        (isInput ? bound_.call.inputs : bound_.call.outputs)[slot.index].push_back(tensor);
        (isInput ? bound_.inputs : bound_.outputs)[slot.index].push_back(operand);
    }

    void WarnOfStrides(const std::string& name, bool isInput) const
    {
        CurrentFindings().Report(
            {FindingKind::Layout,
             fmt::format("{}: {} is not contiguous, and the kernel is not told its strides", entry_.function, name),
             {{entry_.site}},
             fmt::format("pass a contiguous tensor{}",
                         isInput ? ", or give the input AutoContiguous() in the definition" : ""),
             Severity::Warning});
    }

    /// The type that To() gives, or else the numbers' own. An array takes any type that suits the other tensors.
    void ChooseType(size_t index, const std::vector<aclScalar>& numbers)
    {
        const op::Parameter& input = definition_.inputs[index];
        std::optional<ge::DataType>& type = bound_.call.inputs[index][0].type;
        const std::optional<size_t> other = op::Find(definition_.inputs, input.scalarTypeFrom.GetString());
        if (input.scalarType != ge::DT_UNDEFINED) {
            type = input.scalarType;
        } else if (other && !bound_.call.inputs[*other].empty()) {
            type = bound_.call.inputs[*other][0].type;
        } else if (!numbers.empty()) {
            type = static_cast<ge::DataType>(numbers[0].type);
            if (input.isArray && op::Narrow(definition_, bound_.call).empty()) {
                type.reset();
            }
        }
    }

    const op::Definition& definition_;
    const Entry& entry_;
    BoundCall bound_;
    std::map<size_t, std::vector<aclScalar>> numbers_;  // by the place of their input
};

}  // namespace

aclTensor Operand::CurrentView() const
{
    aclTensor current = view;
    current.storage = given->storage;
    return current;
}

BoundCall Bind(const op::Definition& definition, const Entry& entry, std::span<const Argument> arguments)
{
    const std::vector<Slot> slots = SignatureOf(definition, entry.version, entry.valuesAsTensors);
    if (!std::ranges::equal(slots, arguments, {}, &Slot::kind, &Argument::kind)) {
        Refuse(ACLNN_ERR_INNER, "it was written for another definition of {}; build the project in an empty directory",
               definition.name);
    }
    Binder binder(definition, entry);
    for (size_t place = 0; place < slots.size(); ++place) {
        binder.Add(slots[place], arguments[place]);
    }
    return binder.Finish();
}

}  // namespace cubelab::aclnn
