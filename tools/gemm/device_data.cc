#include "tools/gemm/device_data.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "model/machine/device.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"

namespace cubelab::gemm {
namespace {

constexpr int ALL_ONES = 0xff;  // NaN in every float type of C
constexpr uint64_t SIGNED_OUTPUT = uint64_t{1} << 46;

}  // namespace

void RequireMemory(const Plan& plan)
{
    int64_t device = plan.problem.ResultFormat().Bytes();
    int64_t host = device;
    for (const Input input : INPUTS) {
        if (const std::optional<data::Format> format = plan.problem.FormatOf(input)) {
            device += format->Bytes();
            host += format->extent.Count() * data::ElementBytes(format->type);
        }
    }
    const int64_t capacity = plan.chip->memoryGibibytes * GIB;
    device += device > capacity ? 0 : plan.WorkspaceBytes();
    if (device > capacity) {
        data::Refuse("the matrices take {} of memory, and the {} has {}", data::DescribeBytes(device), plan.chip->name,
                     data::DescribeBytes(capacity));
    }
    data::RequireHostMemory(device + host, "the matrices and the host's copies of them");
}

DeviceData::DeviceData(const Plan& plan, const Inputs& inputs) : resultFormat_(plan.problem.ResultFormat())
{
    const Problem& problem = plan.problem;
    Device::Instance().SelectChip(*plan.chip);
    for (const Input input : INPUTS) {
        const std::optional<data::Format> format = problem.FormatOf(input);
        const std::optional<data::Matrix>& matrix = inputs[input];
        if (!format) {
            continue;
        }
        if (!matrix || matrix->Type() != format->type || matrix->GetExtent() != format->extent) {
            data::Refuse("the input {} must be {}", Name(input), ToString(*format));
        }
        if (input == Input::ScaleB && problem.dequant == Dequant::Tensor) {
            tensorScale_ = *matrix->Data<float>();
        } else if (input == Input::ScaleB && plan.scalesInFixpipe) {
            auto* words = reinterpret_cast<uint64_t*>(Allocate(matrix->Count() * sizeof(uint64_t), true));
            std::transform(matrix->Data<float>(), matrix->Data<float>() + matrix->Count(), words,
                           [](float scale) { return std::bit_cast<uint32_t>(AsFixpipeScale(scale)) | SIGNED_OUTPUT; });
            addresses_.inputs[input] = words;
        } else {
            std::byte* bytes = Allocate(format->Bytes(), true);
            data::Pack(matrix->Data(), *format, bytes);
            addresses_.inputs[input] = bytes;
        }
    }
    addresses_.c = std::memset(Allocate(resultFormat_.Bytes(), false), ALL_ONES, resultFormat_.Bytes());
    if (const int64_t bytes = plan.WorkspaceBytes(); bytes > 0) {
        addresses_.workspace = std::memset(Allocate(bytes, false), ALL_ONES, bytes);
    }
    if (const auto sizes = std::as_bytes(std::span(problem.groupSizes)); !sizes.empty()) {
        addresses_.groupSizes = std::memcpy(Allocate(std::ssize(sizes), true), sizes.data(), sizes.size());
    }
}

data::Matrix DeviceData::Result() const
{
    return data::Unpack(static_cast<const std::byte*>(addresses_.c), resultFormat_);
}

std::byte* DeviceData::Allocate(int64_t bytes, bool defined)
{
    void* address =
        Device::Instance().Allocate(std::max<int64_t>(bytes, 1), defined ? Contents::Defined : Contents::Undefined);
    if (address == nullptr) {
        data::Refuse("the device has no room for {} more", data::DescribeBytes(bytes));
    }
    allocations_.emplace_back(address, [](void* allocated) { Device::Instance().Free(allocated); });
    return static_cast<std::byte*>(address);
}

}  // namespace cubelab::gemm
