// The checker reads the instruction stream, works out which memory each instruction touches, and hands that to the
// registered checks (check.h). It knows none of them, nor they each other.
#pragma once

#include "model/check/check.h"

namespace cubelab::check {

class Checker : public StreamReader {
public:
    explicit Checker(FindingLog& findings);

    void Allocated(int64_t address, int64_t bytes, bool defined) override;
    void Freed(int64_t address) override;
    void HostCopied(int64_t to, int64_t from, int64_t bytes, const CallSite& site) override;
    void LaunchBegan(const LaunchInfo& launch) override;
    void BlockBegan(const CoreId& core, int64_t block, const MemoryView& memory) override;
    void Issued(const CoreId& core, const Instruction& instruction) override;
    void Executing(const CoreId& core, const Instruction& instruction, const Footprint& footprint) override;
    void Written(const CoreId& core) override;
    void BlockEnded(const CoreId& core) override;
    bool AsksAboutPolls() const override { return true; }
    void CoresFinished(const PollTest& isPoll) override;
    void LaunchEnded(bool completed) override;

    /// Reports what only the end of the program shows, such as garbage in GM that nothing has read.
    void EndProgram();

    /// See Runtime::GarbageMarks and SetGarbageMarks.
    std::vector<uint8_t> ReadMarks(int64_t address, int64_t bytes);
    void WriteMarks(int64_t address, int64_t bytes, const uint8_t* marks, int64_t source);

private:
    struct NumberedAllocation {
        int64_t begin = 0;
        int64_t end = 0;
        int number = -1;

        bool Has(int64_t address) const { return begin <= address && address < end; }
    };

    /// By the index of their entries, and null where none exists.
    using Checks = std::vector<std::unique_ptr<Check>>;
    /// For each alternative of Operation, the entries that ask for it.
    using Subscribers = std::array<std::vector<int>, std::variant_size_v<Operation>>;

    struct alignas(64) CoreState {
        const MemoryView* memory = nullptr;  // null until the core begins
        Checks own;
        std::vector<Check*> checks;  // its own and the shared ones
        std::array<NumberedAllocation, 2> recent;
        std::vector<Touch> touches;
    };

    struct alignas(64) SlotLock {
        std::mutex mutex;  // held where the cores of a slot reach each other's buffers
    };

    void Make(Lifetime lifetime, Checks& checks);
    template <class... Parameters, class... Arguments>
    void TellShared(void (Check::*event)(Parameters...), const Arguments&... arguments);
    NumberedAllocation AllocationAt(int64_t address) const;
    GmPlace PlaceOf(int64_t address) const;
    /// False when the touch is not the whole of the access.
    bool AddTouch(const CoreId& core, CoreState& state, const Access& access, const CallSite& site) const;

    FindingLog& findings_;
    const std::vector<CheckEntry> entries_ = RegisteredChecks();
    Subscribers onIssued_;
    Subscribers onExecuting_;
    Subscribers onExecutingWithoutData_;
    CheckContext context_;
    Checks shared_;  // those that last for a launch or longer
    std::map<int64_t, NumberedAllocation> byEnd_;
    std::vector<int> freeNumbers_;
    std::vector<CoreState> cores_;  // kept between launches, so that a short one allocates little

    // During a launch.
    bool sharesBuffers_ = false;
    std::vector<SlotLock> slots_;
};

}  // namespace cubelab::check
