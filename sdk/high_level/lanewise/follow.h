// Turns a recipe into instructions. Not for kernels to include.
#pragma once

#include "sdk/high_level/lanewise/recipe.h"

namespace cubelab::sdk::high_level::lanewise {

/// How the card's own sequence uses its work buffer.
struct WorkUse {
    int64_t bytesPerLane = 0;
    int64_t leastBytes = 0;
    bool startsAtResult = false;  // it starts at the destination, which only the last step writes
};

/// An instruction for each line, a piece of the lanes at a time, with the temporaries in the work buffer.
void FollowInMemory(Recipe& recipe, const Recipe::Lending& lending, const WorkBuffer& work, const WorkUse& use);

/// One instruction, which also counts as writing the first `usedBytes` of the work buffer.
void FollowInRegisters(Recipe& recipe, const WorkBuffer& work = {}, int64_t usedBytes = 0);

/// Steps on registers that become one instruction.
class RegisterFunction {
public:
    /// A register here is as many of the card's as the host computes at once.
    RegisterFunction(const Sequence& call, int64_t registers, int64_t bytesEach);

    isa::StepOperand InRegister(int64_t index, DType type) const;
    /// `step` is in elements, from lane to lane.
    static isa::StepOperand InUb(const Operand& start, int32_t step = 1);

    void Reserve(int64_t steps) { program_->steps.reserve(steps); }
    void Add(const isa::Formula& formula, const isa::StepOperand& to, const std::array<isa::StepOperand, 3>& from,
             int64_t lanes);
    void Reads(const Operand& start, int64_t bytes) { program_->reads.push_back({{start, bytes}, call_.Site()}); }
    void Writes(const Operand& start, int64_t bytes) { program_->writes.push_back({{start, bytes}, call_.Site()}); }
    void Issue();

private:
    const Sequence& call_;
    int64_t bytesEach_;
    std::shared_ptr<isa::RegisterProgram> program_ = std::make_shared<isa::RegisterProgram>();
};

}  // namespace cubelab::sdk::high_level::lanewise
