#include "model/runtime/runtime.h"

#include <sched.h>

#include <utility>

#include "model/check/checker.h"
#include "model/check/host/host_order.h"
#include "model/runtime/program.h"

namespace cubelab {
namespace {

thread_local Runtime* innermost = nullptr;

}  // namespace

Runtime::Scope::Scope(Runtime& runtime) : outer_(std::exchange(innermost, &runtime)) {}
Runtime::Scope::~Scope() { innermost = outer_; }

Runtime::Runtime(const Chip& chip)
    : Runtime({[chip = &chip]() -> const Chip& { return *chip; }, UsableProcessors}, true)
{
}

Runtime::Runtime(Device::Defaults defaults, bool isChecking)
    : device_(findings_, std::move(defaults)),
      order_(std::make_unique<check::HostOrder>(
          findings_, [this](void* address, int64_t bytes) { SetGarbageMarks(address, bytes, nullptr, nullptr); }))
{
    SetChecking(isChecking);
}

Runtime::~Runtime() = default;

Runtime& Runtime::Current() { return innermost != nullptr ? *innermost : ProgramRuntime(); }

void Runtime::SetChecking(bool isOn)
{
    const std::lock_guard lock(checkerMutex_);
    device_.SetReportsComplaints(isOn);
    order_->SetOn(isOn);
    if (isOn && checker_ == nullptr) {
        checker_ = std::make_unique<check::Checker>(findings_);
        device_.AddReader(*order_);
        device_.AddReader(*checker_);
    } else if (!isOn && checker_ != nullptr) {
        device_.RemoveReader(*order_);
        device_.RemoveReader(*checker_);
        checker_.reset();
    }
}

void Runtime::FinishChecks()
{
    // A program may exit while another of its threads is in a launch, so nothing here waits.
    if (const std::unique_lock lock(checkerMutex_, std::try_to_lock); lock && checker_ != nullptr) {
        device_.IfIdle([&] { checker_->EndProgram(); });
    }
}

void Runtime::WithChecker(const std::function<void()>& work)
{
    const std::lock_guard lock(checkerMutex_);
    for (bool isDone = checker_ == nullptr; !isDone;) {
        device_.AllocatedBytes();  // waits for another thread's launch
        device_.IfIdle([&] {
            work();
            isDone = true;
        });
    }
}

std::vector<uint8_t> Runtime::GarbageMarks(const void* address, int64_t bytes)
{
    std::vector<uint8_t> marks;
    WithChecker([&] { marks = checker_->ReadMarks(reinterpret_cast<int64_t>(address), bytes); });
    return marks;
}

void Runtime::SetGarbageMarks(void* address, int64_t bytes, const uint8_t* marks, const void* source)
{
    WithChecker([&] {
        checker_->WriteMarks(reinterpret_cast<int64_t>(address), bytes, marks, reinterpret_cast<int64_t>(source));
    });
}

int UsableProcessors()
{
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
}

LaunchStatus Launch(const LaunchRequest& request) { return CurrentDevice().Launch(request); }

}  // namespace cubelab
