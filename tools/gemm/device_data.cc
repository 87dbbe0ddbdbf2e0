#include "tools/gemm/device_data.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "model/runtime/runtime.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"

namespace cubelab::gemm {
namespace {

constexpr int ALL_ONES = 0xff;  // NaN in every float type of C
constexpr uint64_t SIGNED_OUTPUT = uint64_t{1} << 46;

}  // namespace

int64_t RequireDeviceMemory(const Plan& plan)
{
    int64_t device = plan.problem.ResultFormat().Bytes();
    for (const Input input : INPUTS) {
        const std::optional<data::Format> format = plan.problem.FormatOf(input);
        device += format ? format->Bytes() : 0;
    }
    const int64_t capacity = plan.chip->memoryGibibytes * GIB;
    device += device > capacity ? 0 : plan.WorkspaceBytes();
    if (device > capacity) {
        data::Refuse("the matrices take {} of memory, and the {} has {}", data::DescribeBytes(device), plan.chip->name,
                     data::DescribeBytes(capacity));
    }
    return device;
}

void RequireMemory(const Plan& plan)
{
    int64_t bytes = RequireDeviceMemory(plan) + plan.problem.ResultFormat().Bytes();
    for (const Input input : INPUTS) {
        const std::optional<data::Format> format = plan.problem.FormatOf(input);
        bytes += format ? format->extent.Count() * data::ElementBytes(format->type) : 0;
    }
    data::RequireHostMemory(bytes, "the matrices and the host's copies of them");
}

DeviceData::DeviceData(const Plan& plan) : resultFormat_(plan.problem.ResultFormat())
{
    const Problem& problem = plan.problem;
    CurrentDevice().SelectChip(*plan.chip);
    for (const Input input : INPUTS) {
        if (const std::optional<data::Format> format = problem.FormatOf(input)) {
            const bool isWords = input == Input::ScaleB && plan.scalesInFixpipe;
            addresses_.inputs[input] =
                Allocate(isWords ? format->extent.Count() * sizeof(uint64_t) : format->Bytes(), true);
        }
    }
    addresses_.c = Allocate(resultFormat_.Bytes(), false);
    if (const int64_t bytes = plan.WorkspaceBytes(); bytes > 0) {
        addresses_.workspace = Allocate(bytes, false);
    }
    if (const auto sizes = std::as_bytes(std::span(problem.groupSizes)); !sizes.empty()) {
        addresses_.groupSizes = std::memcpy(Allocate(std::ssize(sizes), true), sizes.data(), sizes.size());
    }
}

DeviceData::DeviceData(const Plan& plan, const Inputs& inputs) : DeviceData(plan)
{
    const Problem& problem = plan.problem;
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
            auto* words = static_cast<uint64_t*>(addresses_.inputs[input]);
            std::transform(matrix->Data<float>(), matrix->Data<float>() + matrix->Count(), words,
                           [](float scale) { return std::bit_cast<uint32_t>(AsFixpipeScale(scale)) | SIGNED_OUTPUT; });
        } else {
            data::Pack(matrix->Data(), *format, static_cast<std::byte*>(addresses_.inputs[input]));
        }
    }
    std::memset(addresses_.c, ALL_ONES, resultFormat_.Bytes());
    if (addresses_.workspace != nullptr) {
        std::memset(addresses_.workspace, ALL_ONES, plan.WorkspaceBytes());
    }
}

data::Matrix DeviceData::Result() const
{
    return data::Unpack(static_cast<const std::byte*>(addresses_.c), resultFormat_);
}

std::byte* DeviceData::Allocate(int64_t bytes, bool defined)
{
    void* address =
        CurrentDevice().Allocate(std::max<int64_t>(bytes, 1), defined ? Contents::Defined : Contents::Undefined);
    if (address == nullptr) {
        data::Refuse("the device has no room for {} more", data::DescribeBytes(bytes));
    }
    allocations_.emplace_back(address, [](void* allocated) { CurrentDevice().Free(allocated); });
    return static_cast<std::byte*>(address);
}

}  // namespace cubelab::gemm
