// Host code against every header of torch_npu. GCC builds it, by setuptools.
#include <dlfcn.h>
#include <torch/library.h>

#include "torch_npu/csrc/aten/CustomFunctions.h"
#include "torch_npu/csrc/aten/common/from_blob.h"
#include "torch_npu/csrc/core/npu/NPUEvent.h"
#include "torch_npu/csrc/core/npu/NPUGraphsUtils.h"
#include "torch_npu/csrc/core/npu/NpuVariables.h"
#include "torch_npu/csrc/flopcount/FlopCount.h"
#include "torch_npu/csrc/framework/utils/OpAdapter.h"
#include "torch_npu/csrc/npu/Module.h"

namespace {

using at_npu::native::OpCommand;
using at_npu::native::OpPreparation;

/// Its bytes as they lie, by way of a workspace, and up to `bytes` of them.
at::Tensor StoredBytes(const at::Tensor& tensor, int64_t bytes)
{
    const c10_npu::OptionalNPUGuard guard(tensor.device());
    at::Tensor copy = OpPreparation::unsafe_empty_workspace(tensor.storage().nbytes());
    aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
    OpCommand command;
    command.Name("StoredBytes").SetCustomHandler([=] {
        return aclrtMemcpyAsync(copy.data_ptr(), copy.nbytes(), tensor.storage().data(), bytes,
                                ACL_MEMCPY_DEVICE_TO_DEVICE, stream);
    });
    command.Run();
    return copy;
}

void RunByName(const at::Tensor& tensor) { OpCommand().Name("Erf").Input(tensor).Output(tensor).Run(); }

/// The current stream's handle: before, under and after a guard.
std::vector<int64_t> StreamHandles()
{
    const auto current = [] { return reinterpret_cast<int64_t>(c10_npu::getCurrentNPUStream().stream()); };
    std::vector<int64_t> handles = {current()};
    c10_npu::NPUEvent event;
    event.record();
    {
        const c10_npu::NPUStreamGuard guard(c10_npu::getNPUStreamFromPool().unwrap());
        event.block(guard.current_stream());
        handles.push_back(current());
    }
    handles.push_back(current());
    return handles;
}

at::Tensor Count(int64_t count)
{
    void* data = nullptr;
    int device = -1;
    NPU_CHECK_ERROR(c10_npu::GetDevice(&device));
    NPU_CHECK_ERROR(aclrtMalloc(&data, count * sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST));
    return at_npu::native::from_blob(data, {count}, aclrtFree, at::dtype(at::kFloat)).copy_(at::arange(count));
}

/// As the calls of aclnn operators find their functions.
bool LibraryHas(const std::string& library, const std::string& function)
{
    void* handle = dlopen(library.c_str(), RTLD_LAZY);
    return handle != nullptr && dlsym(handle, function.c_str()) != nullptr;
}

}  // namespace

TORCH_LIBRARY(host, library)
{
    library.def("stored_bytes", StoredBytes);
    library.def("run_by_name", RunByName);
    library.def("stream_handles", StreamHandles);
    library.def("count", Count);
    library.def("library_has", LibraryHas);
    library.def("storage_sizes", at_npu::native::get_npu_storage_sizes);
    library.def("empty_like", [](const at::Tensor& like) { return OpPreparation::apply_tensor(like); });
    library.def("soc_version", [] { return static_cast<int64_t>(c10_npu::GetSocVersion()); });
    library.def("acl_type", [](const at::Tensor& tensor) -> int64_t {
        return OpPreparation::convert_to_acl_data_type(tensor.scalar_type());
    });
}
