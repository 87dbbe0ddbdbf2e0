// A registered operator, ready to be called on one chip.
#pragma once

#include <functional>
#include <mutex>

#include "tools/op/project.h"

namespace cubelab::op {

class Operator {
public:
    /// Builds the host code, through the cache, and loads it. Throws driver::CompileError.
    explicit Operator(const Project& project);
    /// For host code that is loaded already. `findKernel` is asked when a kernel is first needed.
    Operator(Definition definition, std::function<KernelSource()> findKernel)
        : definition_(std::move(definition)), findKernel_(std::move(findKernel))
    {
    }

    const Definition& GetDefinition() const { return definition_; }
    /// Of the build, such as a source for graphs that was left out.
    const std::string& Warnings() const { return warnings_; }

    /// Builds that one kernel, through the cache. Throws driver::CompileError.
    const Kernel& KernelFor(const Combination& combination, uint64_t key);

private:
    std::string warnings_;
    Definition definition_;
    std::function<KernelSource()> findKernel_;
    std::mutex mutex_;
    std::map<std::pair<decltype(Combination::parameters), uint64_t>, Kernel> kernels_;
};

}  // namespace cubelab::op
