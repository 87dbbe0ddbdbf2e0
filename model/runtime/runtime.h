// A device, its checker, and the log that their findings go to. A process may have any number, which share nothing and
// can run at the same time:
//
//     Runtime runtime(FindChip("910B3"));
//     const Runtime::Scope scope(runtime);  // this thread's ACL calls and launches now go to it
//     RunTheKernel();
//     const std::vector<Finding> findings = runtime.Findings().Take();
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <typeindex>
#include <vector>

#include "model/machine/device.h"
#include "model/report/finding_log.h"

namespace cubelab {

namespace check {
class Checker;
class HostOrder;
}  // namespace check

/// It reads no environment variable, and its findings do not change the exit status. Safe from any thread.
class Runtime {
public:
    /// Makes a runtime the calling thread's for as long as it lives. Scopes nest, and new threads do not inherit them.
    class Scope {
    public:
        explicit Scope(Runtime& runtime);
        ~Scope();
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        Runtime* outer_;
    };

    /// With the checker on, and a host thread for each usable processor.
    explicit Runtime(const Chip& chip);
    Runtime(Device::Defaults defaults, bool isChecking);
    /// Frees the device's memory. No thread may still be using it.
    ~Runtime();

    /// That of the thread's innermost Scope, or else the program's own (program.h).
    static Runtime& Current();

    Device& GetDevice() { return device_; }
    FindingLog& Findings() { return findings_; }
    /// The sdk tells it of ACL's memory, copies, events and synchronisation.
    check::HostOrder& Order() { return *order_; }

    /// Memory that was allocated with the checker off counts as defined.
    void SetChecking(bool isOn);
    /// Reports garbage that kernels have left in GM and nothing has read. Does nothing while a launch is running.
    void FinishChecks();

    // Code that stands in for one of the vendor's kernels works on GM in place. It first copies each operand onto
    // itself with Device::HostCopy, which counts as reading it on the device, and then says what its results hold.

    /// A mark for each byte: 0 for real data, and otherwise the kind of its garbage. Empty if there is no garbage.
    std::vector<uint8_t> GarbageMarks(const void* address, int64_t bytes);
    /// Null `marks` make every byte real data. Others were read since the last launch, mainly at `source`.
    void SetGarbageMarks(void* address, int64_t bytes, const uint8_t* marks, const void* source);

    /// This runtime's one `State`, made on first use. The sdk keeps ACL's contexts and streams here.
    template <class State>
    State& HostState()
    {
        const std::lock_guard lock(hostStateMutex_);
        std::shared_ptr<void>& state = hostStates_[typeid(State)];
        if (state == nullptr) {
            state = std::make_shared<State>();
        }
        return *static_cast<State*>(state.get());
    }

private:
    /// Calls `work` between launches, unless the checker is off.
    void WithChecker(const std::function<void()>& work);

    FindingLog findings_;
    Device device_;
    std::unique_ptr<check::HostOrder> order_;
    std::mutex checkerMutex_;
    std::unique_ptr<check::Checker> checker_;
    std::mutex hostStateMutex_;
    std::map<std::type_index, std::shared_ptr<void>> hostStates_;
};

inline Device& CurrentDevice() { return Runtime::Current().GetDevice(); }
inline FindingLog& CurrentFindings() { return Runtime::Current().Findings(); }
inline check::HostOrder& CurrentOrder() { return Runtime::Current().Order(); }

/// The processors that this process may run on.
int UsableProcessors();

}  // namespace cubelab
