// A user's kernel, and the device memory for its arguments.
#include "model/report/json_report.h"
#include "model/runtime/program.h"
#include "model/runtime/runtime.h"
#include "python/native/bindings.h"
#include "python/native/interrupt.h"
#include "tools/data/convert.h"
#include "tools/data/element_type.h"
#include "tools/data/refuse.h"
#include "tools/driver/loaded_kernel.h"

namespace cubelab::python {
namespace {

using driver::LoadedKernel;
using Names = std::vector<std::string>;
using Parameter = LoadedKernel::Parameter;
using Kind = Parameter::Kind;

class DeviceBuffer {
public:
    explicit DeviceBuffer(int64_t bytes)
        : bytes_(bytes), address_(CurrentDevice().Allocate(bytes == 0 ? 1 : bytes, Contents::Undefined))
    {
        if (address_ == nullptr) {
            data::Refuse("the device has no room for {} bytes", bytes);
        }
    }
    DeviceBuffer(const DeviceBuffer&) = delete;
    ~DeviceBuffer() { Free(); }

    uintptr_t Address() const { return reinterpret_cast<uintptr_t>(address_); }
    void Free() { CurrentDevice().Free(std::exchange(address_, nullptr)); }

    void Upload(const Bytes& from) const
    {
        const nb::gil_scoped_release released;
        CurrentDevice().HostCopy(address_, from.data(), std::min<int64_t>(bytes_, std::ssize(from)), nullptr);
    }

    NewBytes Download() const
    {
        data::Buffer copy(bytes_);
        WithoutGil([&] { CurrentDevice().HostCopy(copy.Data(), address_, bytes_, nullptr); });
        return HandOver(std::move(copy));
    }

private:
    int64_t bytes_;
    void* address_;
};

/// As python/cubelab names it.
const char* KindOf(const Parameter& parameter)
{
    switch (parameter.kind) {
        case Kind::Pointer:
        case Kind::BoolPointer: return "pointer";
        case Kind::Bool: return "bool";
        case Kind::Bytes: return "bytes";
        case Kind::Number: break;
    }
    const auto type = static_cast<DType>(parameter.element);
    return IsFloat(type) ? "float" : "integer";
}

/// Takes NumPy's name for the type of an array's elements.
void RequireElements(const Parameter& pointer, const std::string& given)
{
    if (pointer.element < 0) {
        return;
    }
    const auto type = static_cast<DType>(pointer.element);
    const bool isBool = pointer.kind == Kind::BoolPointer;
    // NumPy has no hif8, and gives a 4-bit element a whole byte.
    const bool takesCodes = type == DType::HiFloat8 || Bits(type) == 4;
    const std::string_view wanted = isBool ? "bool" : takesCodes ? "uint8" : data::NameOf(type);
    std::string_view actual = given;
    try {
        actual = data::FindElementType(given).name;
    } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): such as bool, which keeps NumPy's name
    }
    if (actual != wanted) {
        throw nb::type_error(
            fmt::format("a pointer to {} takes an array of {}{}, not of {}; {}", isBool ? "bool" : Name(type), wanted,
                        takesCodes ? " that holds its codes" : "", given,
                        takesCodes ? "cubelab.pack makes one" : "astype converts the values, and view keeps the bits")
                .c_str());
    }
}

nb::bytes EncodeFloat(const Parameter& number, double value)
{
    const auto type = static_cast<DType>(number.element);
    const data::Matrix encoded(type, {1, 1});
    if (!data::WriteValues(encoded, 0, 1, &value)) {
        throw std::overflow_error(fmt::format("{} does not fit {}", value, Name(type)));
    }
    return nb::bytes(encoded.Data(), encoded.Bytes());
}

/// The least value, and the first that is too large.
std::pair<nb::object, nb::object> RangeOf(const Parameter& integer)
{
    const auto type = static_cast<DType>(integer.element);
    const bool isSigned = data::NameOf(type).starts_with("int");
    const nb::object end = nb::int_(1) << nb::int_(Bits(type) - (isSigned ? 1 : 0));
    return {isSigned ? -end : nb::int_(0), end};
}

LoadedKernel Load(const std::string& path, const std::string& name, const std::string& chip, const Names& includes,
                  const Names& macros)
{
    return Interruptibly(
        [&] { return LoadedKernel(path, name, {.includeDirectories = includes, .macros = macros, .chip = chip}); });
}

bool Launch(const LoadedKernel& kernel, int64_t blocks, const std::vector<nb::bytes>& values)
{
    std::vector<std::string_view> views;
    views.reserve(values.size());
    for (const nb::bytes& value : values) {
        views.emplace_back(value.c_str(), value.size());
    }
    return Interruptibly([&] { return kernel.Launch(blocks, views); });
}

}  // namespace

void BindKernel(nb::module_& module)
{
    const nb::exception<driver::CompileError> compileError(module, "CompileError");
    nb::class_<DeviceBuffer>(module, "DeviceBuffer")
        .def(nb::init<int64_t>())
        .def("address", &DeviceBuffer::Address)
        .def("free", &DeviceBuffer::Free)
        .def("upload", &DeviceBuffer::Upload)
        .def("download", &DeviceBuffer::Download);
    nb::class_<Parameter>(module, "Parameter")
        .def_prop_ro("kind", KindOf)
        .def_ro("size", &Parameter::bytes)
        .def("require_elements", RequireElements)
        .def("encode_float", EncodeFloat)
        .def("range", RangeOf);
    nb::class_<LoadedKernel>(module, "LoadedKernel")
        .def("parameters", &LoadedKernel::Parameters, nb::rv_policy::copy)
        .def("warnings", &LoadedKernel::Warnings)
        .def("launch", Launch);
    module.def("load_kernel", Load);
    module.def("prepare_device", [](const std::string& chip, bool check) {
        CurrentDevice().SelectChip(FindChip(chip));
        Runtime::Current().SetChecking(check);
    });
    module.def(
        "set_gate",
        [](const std::optional<std::string>& baseline, std::optional<bool> warningsFail) {
            const Gate gate = ProgramGate(baseline, warningsFail);
            CurrentFindings().SetGate(gate);
        },
        nb::arg().none(), nb::arg().none());
    module.def(
        "take_findings", [](bool withAccepted) { return JsonReport(CurrentFindings().Take(withAccepted)); },
        nb::arg() = false);
}

}  // namespace cubelab::python
