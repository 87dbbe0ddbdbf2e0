// How garbage passes through each instruction. These run only when one of its sources holds some.
#pragma once

#include "model/check/core_step.h"
#include "model/check/garbage/shadow.h"
#include "model/check/garbage/suspicions.h"
#include "model/execute/execute.h"

namespace cubelab::check {

class Writers;

struct Flow {
    const CoreStep& step;
    std::span<Shadow* const> shadows;  // of each touch
    const MemoryView& values;          // as they are before the instruction
    Origins& origins;
    Suspicions& suspicions;
    const Writers* writers;        // of the buffer, UB or L1, that it reads garbage from; or null
    bool hasLeftovers;             // unwritten bytes of L0A and L0B may be those of an earlier Mmad
    std::vector<Mark>& registers;  // a mark for each byte of the core's vector registers; empty when all are clean

    /// The instruction touches that space.
    Shadow& In(Space space) const { return *shadows[IndexOf(space)]; }
    size_t IndexOf(Space space) const;
    /// The operand's place in its shadow.
    int64_t OffsetOf(const Operand& operand) const;

    /// Records where unwritten bytes were first read, for the report, and returns their new mark. Any other mark stays.
    Mark WithOrigin(Mark mark, Space space, const CallSite* load = nullptr) const;
    /// The mark that garbage has once this instruction has stored it.
    Mark Stored(Mark mark, Space space) const;
    /// Stores clean data everywhere that the instruction writes.
    void DefineOutputs() const;
};

void Spread(const isa::Copy& copy, const Flow& flow);
void Spread(const isa::ToNz& copy, const Flow& flow);
void Spread(const isa::LoadFractals& load, const Flow& flow);
void Spread(const isa::LoadImage& load, const Flow& flow);
void Spread(const isa::Mmad& mmad, const Flow& flow);
void Spread(const isa::Fixpipe& fix, const Flow& flow);
void Spread(const isa::VectorMap& map, const Flow& flow);
void Spread(const isa::VectorReduce& reduce, const Flow& flow);
void Spread(const isa::VectorTranspose& transpose, const Flow& flow);
void Spread(const isa::VectorGather& gather, const Flow& flow);
void Spread(const isa::VectorCompress& compress, const Flow& flow);
void Spread(const isa::VectorSort& sort, const Flow& flow);
void Spread(const isa::VectorFunction& function, const Flow& flow);
void Spread(const isa::ScalarAccess& access, const Flow& flow);

/// Before the instruction: what it, or one before it, would have written if scalar code had read another value.
void SpoilOtherWrites(const isa::Dependence& dependence, Shadow& ub);
/// After an instruction that differs with that value.
void SpoilDependent(const isa::Dependence& dependence, const Flow& flow);

/// False when none of the garbage in `registers` can reach the function, whose results are then marked clean.
bool MeetsGarbage(const isa::VectorFunction& function, std::vector<Mark>& registers);

/// An instruction with no rule of its own loses track of garbage, which can hide a bug but never invents one.
template <class Op>
void Spread(const Op& /*operation*/, const Flow& flow)
{
    flow.DefineOutputs();
}

}  // namespace cubelab::check
