#include <nlohmann/json.hpp>

#include "python/native/bindings.h"
#include "tools/data/compare/operand_arrays.h"
#include "tools/data/compare/tolerance.h"
#include "tools/data/element_type.h"
#include "tools/data/json.h"
#include "tools/data/mx.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"
#include "tools/data/warnings.h"
#include "tools/data/wrong_size.h"

namespace cubelab::python {
namespace {

using data::Format;
using data::Matrix;
using data::Reading;

Format FormatOf(const std::string& typeName, data::Extent extent, const std::string& layout, int64_t c0)
{
    const data::ElementType type = data::FindElementType(typeName);
    if (type.scaled) {
        data::Refuse("{} is elements and scales: quantize_mx gives both, and each is packed by itself", type.name);
    }
    data::RequireC0(c0, data::FindLayout(layout));
    return {type.stored, extent, data::FindLayout(layout), c0};
}

std::tuple<NewBytes, std::string, Shape> Pack(const Array& array, const std::string& type, const std::string& layout,
                                              int64_t c0, bool bits)
{
    const Format format = FormatOf(type, ExtentOf(array), layout, c0);
    if (bits) {
        data::RequireBits("the array", TypeOf(array), format.type);
    }
    data::Buffer packed = WithoutGil([&] {
        if (format.type != TypeOf(array) || Bits(format.type) == 4) {
            return data::Pack(Read(array, format.type, bits ? Reading::Bits : Reading::Values), format);
        }
        data::Buffer device(format.Bytes());
        data::Pack(reinterpret_cast<const std::byte*>(std::get<Bytes>(array).data()), format, device.Data());
        return device;
    });
    const auto [arrayType, shape] = format.DeviceArray();
    return {HandOver(std::move(packed)), std::string(data::NameOf(arrayType)), shape};
}

/// `floatType` is the array's own, if it holds floats. Integers only carry bytes.
NewArray Unpack(const Bytes& packed, const std::optional<std::string>& floatType, const std::string& type,
                const Shape& shape, const std::string& layout, int64_t c0)
{
    const Format format = FormatOf(type, data::ExtentOf(shape), layout, c0);
    if (floatType) {
        data::RequireBits("the array", data::FindElementType(*floatType).stored, format.type);
    }
    if (std::ssize(packed) != format.Bytes()) {
        data::Refuse("{}", data::ExplainWrongSize("the array", std::ssize(packed), format));
    }
    return HandOver(
        WithoutGil([&] { return data::Unpack(reinterpret_cast<const std::byte*>(packed.data()), format); }));
}

std::pair<NewArray, NewArray> QuantizeMx(const Array& array, const std::string& typeName, const std::string& operand)
{
    const data::ElementType type = data::FindElementType(typeName);
    if (!type.scaled) {
        data::Refuse("{} is not an MX type; those are mxfp8, mxfp8_e5m2, mxfp4 and mxfp4_e1m2", type.name);
    }
    data::MxMatrix result =
        WithoutGil([&] { return data::QuantizeMx(Read(array), type.stored, data::FindOperand(operand)); });
    return {HandOver(std::move(result.elements)), HandOver(std::move(result.scales))};
}

NewArray DequantizeMx(const Array& elements, const Array& scales, const std::string& typeName,
                      const std::string& operand)
{
    const DType type = data::FindElementType(typeName).stored;
    if (!IsFloat(type) || Bits(type) > 8) {
        data::Refuse("MX elements are fp8 or fp4, not {}; for codes in uint8, give dtype", data::NameOf(type));
    }
    const Reading reading = TypeOf(elements) == DType::Uint8 ? Reading::Bits : Reading::Values;
    return HandOver(WithoutGil([&] {
        return data::DequantizeMx(Read(elements, type, reading), Read(scales, DType::Fp8E8M0),
                                  data::FindOperand(operand), DType::Fp32);
    }));
}

/// An array and the layout in which the kernel reads it.
struct Operand {
    Operand(const Array& given, const std::string& layoutName, const data::Extent& result)
        : array(given),
          layout(data::FindLayout(layoutName)),
          packed(data::IsPackedOperand(std::get<Shape>(given), layout, result))
    {
    }

    data::GivenOperand Take(const data::Extent& extent, std::string_view name) const
    {
        return packed ? data::UnpackOperand(Read(array), extent, layout, name) : data::GivenOperand{Read(array)};
    }

    const Array& array;
    data::Layout layout;
    bool packed;
};

std::string Compare(const Array& gotArray, const Array& wantArray,
                    const std::optional<std::pair<Array, Array>>& operands,
                    const std::pair<std::string, std::string>& layouts, std::optional<double> relative,
                    std::optional<double> absolute, std::optional<int64_t> k, bool equalNan)
{
    const nb::gil_scoped_release released;
    const Matrix got = Read(gotArray);
    const Matrix want = Read(wantArray);
    data::Circumstances known;
    std::optional<data::GivenOperand> a;
    std::optional<data::GivenOperand> b;
    if (operands) {
        const data::Extent& extent = want.GetExtent();
        const Operand left(operands->first, layouts.first, extent);
        const Operand right(operands->second, layouts.second, extent);
        if (left.packed && right.packed && !k) {
            data::Refuse("operands that are both packed need k");
        }
        const int64_t depth = !left.packed    ? ExtentOf(left.array).columns
                              : !right.packed ? ExtentOf(right.array).rows
                                              : *k;
        known = {.a = &a.emplace(left.Take({extent.rows, depth}, "a")).logical,
                 .b = &b.emplace(right.Take({depth, extent.columns}, "b")).logical,
                 .packedA = a->Packed(),
                 .packedB = b->Packed(),
                 .layoutA = left.layout,
                 .layoutB = right.layout};
    }
    const data::ChosenTolerance chosen =
        data::ChooseTolerance({relative, absolute, k, equalNan}, got.Type(), want, known);
    const data::Comparison comparison = data::Compare(got, want, chosen.tolerance, known);
    data::Json object = ToJson(comparison);
    object["text"] = Describe(comparison);
    object["rtol"] = chosen.tolerance.relative;
    object["atol"] = chosen.typicalAbsolute;
    return data::Dump(object);
}

}  // namespace

void BindData(nb::module_& module)
{
    module.def("pack", Pack);
    module.def("unpack", Unpack, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
    module.def("take_warnings", data::TakeWarnings);
    module.def("quantize_mx", QuantizeMx);
    module.def("dequantize_mx", DequantizeMx);
    module.def("compare", Compare, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none(),
               nb::arg().none(), nb::arg().none(), nb::arg());
}

}  // namespace cubelab::python
