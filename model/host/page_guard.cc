#include "model/host/page_guard.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "model/host/mapping.h"

namespace cubelab {
namespace {

// Closing costs one unit for an allocation and one for each huge page of it, which is a few microseconds.
constexpr int64_t MAX_CREDIT = 8192;
constexpr int64_t CREDIT_PER_ACCESS = 2;

using Regions = std::map<uintptr_t, int64_t>;  // their bytes, by their start

struct Guards {
    const int key = pkey_alloc(0, PKEY_DISABLE_ACCESS);  // negative on a host that has none
    std::mutex mutex;
    Regions closed;
    Regions open;
    int threadsWithAccess = 0;
    int64_t credit = MAX_CREDIT;

    void Protect(const Regions::value_type& region, bool isClosed) const
    {
        auto* begin = reinterpret_cast<void*>(region.first);
        if (key >= 0) {
            pkey_mprotect(begin, region.second, PROT_READ | PROT_WRITE, isClosed ? key : 0);
        } else {
            mprotect(begin, region.second, isClosed ? PROT_NONE : PROT_READ | PROT_WRITE);
        }
    }

    void Open(Regions::iterator region)
    {
        Protect(*region, false);
        open.insert(closed.extract(region));
    }

    void CloseWhatCreditAllows()
    {
        credit = std::min(credit + CREDIT_PER_ACCESS, MAX_CREDIT);
        while (credit > 0 && !open.empty()) {
            credit -= 1 + open.begin()->second / HUGE_PAGE_BYTES;
            Protect(*open.begin(), true);
            closed.insert(open.extract(open.begin()));
        }
    }
};

struct Listeners {
    std::recursive_mutex mutex;
    std::vector<FaultListener*> all;
};

/// Never destroyed: programs use the device from the destructors of their own statics.
template <class State>
State& The()
{
    static State& state = *new State;
    return state;
}

thread_local int accessDepth = 0;

void AllowThisThread(bool isAllowed)
{
    if (const int key = The<Guards>().key; key >= 0) {
        pkey_set(key, isAllowed ? 0 : PKEY_DISABLE_ACCESS);
    }
}

}  // namespace

void GuardDevicePages(uintptr_t begin, int64_t bytes)
{
    auto& guards = The<Guards>();
    const std::lock_guard lock(guards.mutex);
    if (guards.key < 0 && guards.threadsWithAccess > 0) {
        guards.open.emplace(begin, bytes);
    } else {
        guards.Protect(*guards.closed.emplace(begin, bytes).first, true);
    }
}

void UnguardDevicePages(uintptr_t begin)
{
    auto& guards = The<Guards>();
    const std::lock_guard lock(guards.mutex);
    if (const auto region = guards.closed.find(begin); region != guards.closed.end()) {
        guards.Open(region);
    }
    guards.open.erase(begin);
}

DeviceAccess::DeviceAccess()
{
    if (accessDepth++ > 0) {
        return;
    }
    AllowThisThread(true);
    auto& guards = The<Guards>();
    const std::lock_guard lock(guards.mutex);
    ++guards.threadsWithAccess;
    while (guards.key < 0 && !guards.closed.empty()) {
        guards.Open(guards.closed.begin());
    }
}

DeviceAccess::~DeviceAccess()
{
    if (--accessDepth > 0) {
        return;
    }
    AllowThisThread(false);
    auto& guards = The<Guards>();
    const std::lock_guard lock(guards.mutex);
    if (--guards.threadsWithAccess == 0) {
        guards.CloseWhatCreditAllows();
    }
}

bool DeviceAccess::IsHeld() { return accessDepth > 0; }

void DeviceAccess::Share(const void* address)
{
    const auto at = reinterpret_cast<uintptr_t>(address);
    auto& guards = The<Guards>();
    const std::lock_guard lock(guards.mutex);
    if (auto region = guards.closed.upper_bound(at); region != guards.closed.begin()) {
        --region;
        if (at < region->first + region->second) {
            guards.Open(region);
        }
    }
}

void DeviceAccess::Renew() { AllowThisThread(true); }

void AddFaultListener(FaultListener& listener)
{
    const std::lock_guard lock(The<Listeners>().mutex);
    The<Listeners>().all.push_back(&listener);
}

void RemoveFaultListener(FaultListener& listener)
{
    const std::lock_guard lock(The<Listeners>().mutex);
    std::erase(The<Listeners>().all, &listener);
}

FaultListener* ListenerFor(uintptr_t address)
{
    auto& [mutex, all] = The<Listeners>();
    const std::lock_guard lock(mutex);
    const auto found = std::ranges::find_if(all, [&](FaultListener* listener) { return listener->Guards(address); });
    return found == all.end() ? nullptr : *found;
}

}  // namespace cubelab
