// The library's kernel for a plan: its source, and that source built and loaded.
#pragma once

#include "tools/gemm/plan.h"

namespace cubelab::gemm {

/// Addresses in GM. Those that the problem lacks are null.
struct Addresses {
    PerInput<void*> inputs{};
    void* c = nullptr;
    void* workspace = nullptr;
    void* groupSizes = nullptr;
};

/// Ascend C that needs nothing but the library. It depends on neither the sizes nor the configuration.
std::string KernelSource(const Plan& plan);

class Kernel {
public:
    /// Builds it, unless the compile cache has it. It stays loaded for as long as the process lives.
    explicit Kernel(const Plan& plan);

    /// 0 if it was in the cache.
    double BuildSeconds() const { return buildSeconds_; }

    /// Runs any plan with the same source, on that plan's chip. False if it failed, which a finding then explains.
    bool Launch(const Plan& plan, const Addresses& addresses, float tensorScale) const;

private:
    using Entry = void(const int64_t* sizes, void* const* addresses, float scale, const GemmConfig* config,
                       void* stream);

    Entry* entry_;
    double buildSeconds_ = 0;
};

}  // namespace cubelab::gemm
