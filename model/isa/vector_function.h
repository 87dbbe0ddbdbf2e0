// A stretch of the register API, as one instruction. No register reaches the scalar unit, so the kernel's loops can run
// ahead and leave a list of steps, which runs when pipe V gets to it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/chip/enum_set.h"
#include "model/isa/call_site.h"
#include "model/isa/region.h"
#include "model/isa/vector.h"

namespace cubelab::isa {

/// A mask is kept as a register of 0 and 1: a byte for each of its bits.
inline constexpr int32_t REGISTER_BYTES = 256;

struct StepOperand : LaneStrides {
    enum class Home : uint8_t { None, Registers, Ub };

    int32_t address = 0;
    Home home = Home::None;

    explicit operator bool() const { return home != Home::None; }
    int64_t BitOf(int64_t lane) const { return int64_t{address} * 8 + OffsetOf(lane); }
    /// The bytes from `address` to the end of the first `lanes` lanes.
    int64_t Span(int64_t lanes) const
    {
        const int64_t last = std::max(OffsetOf(lanes - 1), OffsetOf(std::min<int64_t>(lanes, lanesPerBlock) - 1));
        return lanes > 0 ? DivideUp(last + bits, 8) : 0;
    }
};

/// Loads, stores, arithmetic and shuffles are all this. It reads everything before it writes.
struct RegisterStep {
    enum class Kind : uint8_t {
        Lanewise,
        Shuffle,      // a gather whose table is a register, around which the indices wrap
        Squeeze,      // the lanes that take part move to the front
        CountBefore,  // each lane gets the number of those before it that take part
        Count,        // adds the scalar to one element, once for each lane that takes part
        Histogram,    // adds to each 16-bit bin the number of bytes that equal it; the scalar is the first bin
        CumulativeHistogram,
    };

    Formula formula;
    StepOperand to;
    std::array<StepOperand, 3> from;  // an input that is absent is the scalar
    StepOperand mask;                 // when absent, every lane takes part
    int16_t lanes = 0;
    bool clears = false;  // the rest of the destination register becomes 0

    // With groups, `to` has a lane for each of them, and after a single extreme comes its index.
    int16_t groupLanes = 0;
    ReduceOp reduceOp = ReduceOp::Sum;

    Kind kind = Kind::Lanewise;
    bool Counts() const { return kind >= Kind::CountBefore; }
    /// Whether a result may need any of the lanes.
    bool MixesLanes() const { return groupLanes != 0 || kind >= Kind::Squeeze; }
    int64_t ResultLanes() const
    {
        return kind >= Kind::Histogram ? REGISTER_BYTES / 2
               : kind == Kind::Count   ? 1
                                       : DivideUp(lanes, std::max<int64_t>(groupLanes, 1));
    }

    // The places of a step's table depend on data in a squeeze, in a store under a computed mask, and in a gather or a
    // scatter. There from[1] has an index for each lane, which moves it on from its place in the table.
    uint8_t indexBytes = 0;     // the unit of an index
    int32_t firstAddress = -1;  // in the program's list
    bool DependsOnData() const { return firstAddress >= 0; }
    bool IsIndexed() const { return DependsOnData() && from[1]; }
    const StepOperand& Table() const { return to.home == StepOperand::Home::Ub ? to : from[0]; }

    uint8_t unwrittenInputs = 0;  // a bit for each of Inputs() that is a register which no step has written
    bool isInFunction = false;    // it is the kernel's own, between the two ends of a vector function
    int16_t usedLanes = 0;        // of a load or a store, once `FindAccesses` has run
    CallSite site;

    /// The last is the destination, if the step keeps some of it.
    std::array<StepOperand, 5> Inputs() const { return {from[0], from[1], from[2], mask, clears ? StepOperand() : to}; }
};

/// In the order of the vendor's MemType.
enum class UbAccess : uint8_t { VectorStore, VectorLoad, ScalarStore, ScalarLoad };

/// LocalMemBar: later accesses of some kinds wait for the earlier ones of others. The end of a function waits for all.
struct StepBarrier {
    EnumSet<UbAccess> from;
    EnumSet<UbAccess> to;
    bool endsFunction = false;
    size_t nextStep = 0;
};

/// What the steps from one call read, or write.
struct StepRegion {
    Region region;
    CallSite site;
};

struct RegisterProgram {
    std::vector<RegisterStep> steps;
    std::vector<StepBarrier> barriers;
    int64_t registerBytes = 0;
    int64_t ubBytes = 0;
    bool readsUnwrittenRegisters = false;
    /// Where each lane of the steps that depend on data lies in its table's home, once `FindAddresses` has run.
    /// Negative for a masked lane.
    std::vector<int64_t> addresses;
    /// Set by `FindAccesses`.
    std::vector<StepRegion> reads;
    std::vector<StepRegion> writes;

    std::span<const int64_t> AddressesOf(const RegisterStep& step) const
    {
        return std::span(addresses).subspan(step.firstAddress, step.lanes);
    }
};

struct VectorFunction {
    std::shared_ptr<const RegisterProgram> program;
    /// One core's, since a long function is cut into several instructions.
    std::shared_ptr<std::vector<std::byte>> registers;
};

/// A load fills a register whatever the mask, so it counts only as far as its lanes go on to a store, or to the rest
/// of a function that `goesOn` in another instruction.
void FindAccesses(RegisterProgram& program, bool goesOn);

}  // namespace cubelab::isa
