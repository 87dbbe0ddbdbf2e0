#include "sdk/host/op/registry.h"

#include <dlfcn.h>

#include <map>
#include <mutex>

namespace cubelab::op {
namespace {

const void* LibraryOf(const void* address)
{
    Dl_info info = {};
    dladdr(address, &info);
    return info.dli_fbase;
}

std::mutex mutex;
std::multimap<const void*, Registration> registrations;

}  // namespace

bool Register(const Registration& registration)
{
    const void* library = LibraryOf(registration.name);
    const std::scoped_lock lock(mutex);
    registrations.emplace(library, registration);
    return true;
}

std::vector<Registration> RegisteredBy(const void* address)
{
    const void* library = LibraryOf(address);
    const std::scoped_lock lock(mutex);
    std::vector<Registration> found;
    for (auto [entry, end] = registrations.equal_range(library); entry != end; ++entry) {
        found.push_back(entry->second);
    }
    return found;
}

}  // namespace cubelab::op
