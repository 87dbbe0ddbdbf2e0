// Launching an operator's kernel on tensors that are in GM.
#pragma once

#include <memory>

#include "model/machine/device.h"
#include "tools/op/host_code.h"
#include "tools/op/operator.h"

namespace cubelab::op {

using DeviceMemory = std::shared_ptr<void>;

/// On the calling thread's device. Refuses if that has no room.
DeviceMemory Allocate(int64_t bytes, Contents contents);

/// As a call's Side has the tensors.
using SideAddresses = std::vector<std::vector<void*>>;

struct Addresses {
    SideAddresses inputs;
    SideAddresses outputs;
    void* workspace = nullptr;
};

/// False for a call whose outputs have no elements, which is neither tiled nor launched.
bool NeedsLaunch(const Definition& definition, const Call& call);

/// It holds the tiling data and the lists of tensors in GM, so it must last until the kernel has run.
class Launch {
public:
    /// Takes a complete call. Gives the outputs their initial values, if they have any, and then launches.
    Launch(const Definition& definition, const Call& call, const Tiling& tiling, const Kernel& kernel,
           const Addresses& addresses, void* stream);

    /// After the kernel has run: the shape that it gave to each such output of the definition.
    std::map<size_t, Extents> ShapesFromKernel() const;

private:
    void* Upload(std::string_view bytes);
    void* PointerTo(const Parameter& parameter, const std::vector<Tensor>& tensors,
                    const std::vector<void*>& addresses);

    std::vector<DeviceMemory> memory_;
    std::vector<size_t> shapedOutputs_;
    void* shapes_ = nullptr;
};

}  // namespace cubelab::op
