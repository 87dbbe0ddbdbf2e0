// What every check is: a class that overrides the events that it needs, and notes its findings. It registers itself at
// the end of its own file, and no other file names it:
//
//     const Registered<SignalCheck> REGISTERED({.name = "signal", .lifetime = Lifetime::Core, .issued = ...});
#pragma once

#include <memory>
#include <vector>

#include "model/check/core_step.h"

namespace cubelab::check {

/// What the checks of one device share.
struct CheckContext {
    Tally tally;
    std::vector<int64_t> allocationBytes;  // by the allocations' numbers
    std::vector<int64_t> allocationAddresses;
    const LaunchInfo* launch = nullptr;  // while there is one
};

/// A place in a GM allocation, or on the host when `allocation` is negative.
struct GmPlace {
    int allocation = -1;
    int64_t offset = 0;
};

/// Calls about one core never overlap, nor do calls to Executing about one on-chip buffer. Other calls from cores may.
class Check {
public:
    explicit Check(CheckContext& context) : context_(context) {}
    virtual ~Check() = default;

    // From the cores, to a check of any lifetime.

    /// In program order. The step has no touches.
    virtual void Issued(const CoreStep& /*step*/) {}
    /// Just before the instruction takes effect, in an order that the hardware could take.
    virtual void Executing(const CoreStep& /*step*/) {}
    virtual void BlockEnded(int /*coreIndex*/) {}

    // To a check that lasts for a launch or longer.

    virtual void LaunchBegan() {}
    /// From that core, before its first instruction.
    virtual void CoreBegan(int /*coreIndex*/, CoreKind /*kind*/) {}
    /// See StreamReader.
    virtual void Written(int /*coreIndex*/) {}
    /// See StreamReader.
    virtual void CoresFinished(const PollTest& /*isPoll*/) {}
    virtual void LaunchEnded(bool /*completed*/) {}

    // To a check that lasts as long as its device. The number of a freed allocation is used again.

    virtual void Allocated(int /*allocation*/, int64_t /*bytes*/, bool /*defined*/) {}
    virtual void Freed(int /*allocation*/) {}
    virtual void HostCopied(GmPlace /*to*/, GmPlace /*from*/, int64_t /*bytes*/, const CallSite& /*site*/) {}
    /// See Runtime::GarbageMarks and SetGarbageMarks.
    virtual void ReadMarks(GmPlace /*from*/, int64_t /*bytes*/, std::vector<uint8_t>& /*marks*/) {}
    virtual void WriteMarks(GmPlace /*to*/, int64_t /*bytes*/, const uint8_t* /*marks*/, GmPlace /*source*/) {}
    /// The host has read all that it is going to.
    virtual void ProgramEnded() {}

protected:
    const LaunchInfo& Launch() const { return *context_.launch; }
    Tally& GetTally() const { return context_.tally; }

private:
    CheckContext& context_;
};

/// One object of a check is made for each of these, so that its members need no clearing.
enum class Lifetime : uint8_t { Core, Launch, Device };

/// Checks see an instruction stage by stage, so that a cause is reported before its effects.
enum class Stage : uint8_t { Operands, Order, Data };

/// A bit for each alternative of Operation.
using OperationSet = uint64_t;
static_assert(std::variant_size_v<Operation> <= 64);

/// The instructions `Op` for which `has(std::type_identity<Op>())` is true.
template <class Predicate>
constexpr OperationSet OperationsWhere(Predicate has)
{
    return [&]<size_t... I>(std::index_sequence<I...>) {
        return ((OperationSet{has(std::type_identity<std::variant_alternative_t<I, Operation>>())} << I) | ...);
    }(std::make_index_sequence<std::variant_size_v<Operation>>());
}

template <class... Ops>
inline constexpr OperationSet OPERATIONS =
    OperationsWhere([]<class Op>(std::type_identity<Op>) { return isa::OneOf<Op, Ops...>; });
inline constexpr OperationSet ORDERING_OPERATIONS =
    OperationsWhere([]<class Op>(std::type_identity<Op>) { return isa::Ordering<Op>; });
inline constexpr OperationSet ALL_OPERATIONS = ~OperationSet{0};
inline constexpr OperationSet DATA_OPERATIONS = ~ORDERING_OPERATIONS;

/// A check costs nothing on the instructions that it does not ask for.
struct CheckEntry {
    std::string_view name;  // orders the checks of one stage
    Lifetime lifetime = Lifetime::Core;
    Stage stage = Stage::Operands;
    OperationSet issued = 0;
    /// A data instruction that touches no byte is shown only to the checks that ask for ALL_OPERATIONS.
    OperationSet executing = 0;
    std::unique_ptr<Check> (*make)(CheckContext& context) = nullptr;
};

/// Before main, from one thread. A checker runs the checks that were registered when it was made.
void Register(const CheckEntry& entry);
/// In the order in which they run.
std::vector<CheckEntry> RegisteredChecks();

template <class SomeCheck>
struct Registered {
    explicit Registered(CheckEntry entry)
    {
        entry.make = [](CheckContext& context) -> std::unique_ptr<Check> {
            return std::make_unique<SomeCheck>(context);
        };
        Register(entry);
    }
};

}  // namespace cubelab::check
