// The instructions of a launch, kept so that they can be run again with some left out.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "model/isa/stream_reader.h"

namespace cubelab::test {

struct Recorded {
    CoreId core;
    Instruction instruction;
    uint64_t path;  // stands for the chain of calls that issued it

    template <class Op>
    const Op* As() const
    {
        return std::get_if<Op>(&instruction.operation);
    }
};

/// Each core's instructions are in program order.
using Program = std::vector<Recorded>;

/// Records the first launch of its lifetime, which has no more blocks than cores.
class Recording : StreamReader {
public:
    Recording();
    ~Recording() override;

    const LaunchInfo& Info() const { return launch_; }
    const Program& Whole() const { return program_; }

    /// Whether the checker reports anything about these instructions. Their GM must still be allocated.
    bool IsReported(const Program& program) const;

private:
    void LaunchBegan(const LaunchInfo& launch) override { launch_ = isOver_ ? launch_ : launch; }
    void Issued(const CoreId& core, const Instruction& instruction) override;
    void LaunchEnded(bool /*completed*/) override { isOver_ = true; }

    LaunchInfo launch_ = {};
    Program program_;
    bool isOver_ = false;
    std::mutex mutex_;
};

}  // namespace cubelab::test
