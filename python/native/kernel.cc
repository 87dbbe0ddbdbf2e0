// A user's kernel, and the device memory for its arguments.
#include "model/machine/device.h"
#include "model/report/json_report.h"
#include "python/native/bindings.h"
#include "tools/data/refuse.h"
#include "tools/driver/loaded_kernel.h"

namespace cubelab::python {
namespace {

using driver::LoadedKernel;
using Names = std::vector<std::string>;

class DeviceBuffer {
public:
    explicit DeviceBuffer(int64_t bytes)
        : bytes_(bytes), address_(Device::Instance().Allocate(bytes == 0 ? 1 : bytes, Contents::Undefined))
    {
        if (address_ == nullptr) {
            data::Refuse("the device has no room for {} bytes", bytes);
        }
    }
    DeviceBuffer(const DeviceBuffer&) = delete;
    ~DeviceBuffer() { Free(); }

    uintptr_t Address() const { return reinterpret_cast<uintptr_t>(address_); }
    void Free() { Device::Instance().Free(std::exchange(address_, nullptr)); }

    void Upload(const Bytes& from) const
    {
        const nb::gil_scoped_release released;
        Device::Instance().HostCopy(address_, from.data(), std::min<int64_t>(bytes_, std::ssize(from)), nullptr);
    }

    NewBytes Download() const
    {
        data::Buffer copy(bytes_);
        WithoutGil([&] { Device::Instance().HostCopy(copy.Data(), address_, bytes_, nullptr); });
        return HandOver(std::move(copy));
    }

private:
    int64_t bytes_;
    void* address_;
};

LoadedKernel Load(const std::string& path, const std::string& name, const std::string& chip, const Names& includes,
                  const Names& macros)
{
    const nb::gil_scoped_release released;
    return {path, name, {.includeDirectories = includes, .macros = macros, .chip = chip}};
}

bool Launch(const LoadedKernel& kernel, int64_t blocks, const std::vector<nb::bytes>& values)
{
    std::vector<std::string_view> views;
    views.reserve(values.size());
    for (const nb::bytes& value : values) {
        views.emplace_back(value.c_str(), value.size());
    }
    return WithoutGil([&] { return kernel.Launch(blocks, views); });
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
    nb::class_<LoadedKernel>(module, "LoadedKernel")
        .def("parameters", &LoadedKernel::Parameters)
        .def("warnings", &LoadedKernel::Warnings)
        .def("launch", Launch);
    module.def("load_kernel", Load);
    module.def("prepare_device", [](const std::string& chip, bool check) {
        Device::Instance().SelectChip(FindChip(chip));
        Device::Instance().SetChecking(check);
    });
    module.def("take_findings", [] { return JsonReport(TakeFindings()); });
}

}  // namespace cubelab::python
