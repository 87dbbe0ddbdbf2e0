#include "tools/op/operator.h"

#include "tools/op/build/host_library.h"

namespace cubelab::op {

Operator::Operator(const Project& project)
{
    const Project settled = Settle(project);
    const HostLibrary library = LoadHostLibrary(settled);
    warnings_ = library.warnings;
    definition_ = Define(library.registrations, settled.name, *settled.chip);
    definition_.hasOwnAclnn = exists(settled.directory / "op_api") || exists(settled.directory / "op_host/op_api");
    findKernel_ = [this, settled] { return FindKernel(settled, definition_); };
}

const Kernel& Operator::KernelFor(const Combination& combination, uint64_t key)
{
    const std::scoped_lock lock(mutex_);
    const std::pair variant = {combination.parameters, key};
    const auto found = kernels_.find(variant);
    return found != kernels_.end()
               ? found->second
               : kernels_.emplace(variant, BuildKernel(definition_, findKernel_(), combination, key)).first->second;
}

}  // namespace cubelab::op
