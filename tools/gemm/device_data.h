// A plan's inputs, result and workspace in the device's global memory.
#pragma once

#include <memory>

#include "tools/gemm/inputs.h"
#include "tools/gemm/kernel.h"

namespace cubelab::gemm {

/// Refuses a plan whose data is more than the chip has, and otherwise returns its bytes.
int64_t RequireDeviceMemory(const Plan& plan);
/// Likewise, and one that is more than this computer has with the host's copies.
void RequireMemory(const Plan& plan);

class DeviceData {
public:
    /// Packs the inputs into their layouts, and fills C with what no kernel would write.
    DeviceData(const Plan& plan, const Inputs& inputs);
    /// For a rehearsal. Only the sizes of groups are written, so the rest takes none of the host's memory.
    explicit DeviceData(const Plan& plan);

    const Addresses& GetAddresses() const { return addresses_; }
    float TensorScale() const { return tensorScale_; }
    data::Matrix Result() const;

private:
    std::byte* Allocate(int64_t bytes, bool defined);

    data::Format resultFormat_;
    std::vector<std::shared_ptr<void>> allocations_;
    Addresses addresses_;
    float tensorScale_ = 1;
};

}  // namespace cubelab::gemm
