// Where a tiling function puts its result.
#pragma once

#include <type_traits>

namespace cubelab::sdk {

/// Refers to the plain struct, or to its twin in `optiling`, so that one function serves both.
template <class Plain>
class TilingResult {
public:
    template <class Target, std::enable_if_t<std::is_assignable_v<Target&, const Plain&>, int> = 0>
    TilingResult(Target& target)
        : target_(&target), assign_([](void* to, const Plain& from) { *static_cast<Target*>(to) = from; })
    {
    }

    void Set(const Plain& tiling) const { assign_(target_, tiling); }

private:
    void* target_;
    void (*assign_)(void*, const Plain&);
};

}  // namespace cubelab::sdk
