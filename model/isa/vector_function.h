// A stretch of the register API, as one instruction. No register reaches the scalar unit, so the kernel's loops can run
// ahead and leave a list of steps, which runs when pipe V gets to it.
#pragma once

#include <memory>
#include <vector>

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
    Formula formula;
    StepOperand to;
    std::array<StepOperand, 3> from;  // an input that is absent is the scalar
    StepOperand mask;                 // when absent, every lane takes part
    int16_t lanes = 0;
    bool clears = false;  // the rest of the destination register becomes 0

    // With groups, `to` has a lane for each of them, and after a single extreme comes its index.
    int16_t groupLanes = 0;
    ReduceOp reduceOp = ReduceOp::Sum;
};

struct RegisterProgram {
    std::vector<RegisterStep> steps;
    int64_t registerBytes = 0;
    /// Set by `FindAccesses`.
    std::vector<Region> reads;
    std::vector<Region> writes;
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
