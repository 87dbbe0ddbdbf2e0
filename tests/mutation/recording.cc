#include "tests/mutation/recording.h"

#include <execinfo.h>
#include <gtest/gtest.h>

#include "model/isa/cross_route.h"
#include "model/machine/core.h"
#include "model/runtime/runtime.h"
#include "tests/sdk/racing.h"

namespace cubelab::test {
namespace {

void Replay(const void* program, CoreKind /*kind*/)
{
    Core& core = *Core::Current();
    for (const auto& [id, instruction, path] : *static_cast<const Program*>(program)) {
        if (id.kind == core.Id().kind && id.index == core.Id().index) {
            core.Issue(instruction.operation, instruction.pipe, instruction.site);
        }
    }
}

}  // namespace

Recording::Recording() { CurrentDevice().AddReader(*this); }
Recording::~Recording() { CurrentDevice().RemoveReader(*this); }

void Recording::Issued(const CoreId& core, const Instruction& instruction)
{
    if (isOver_) {
        return;
    }
    std::array<void*, 64> frames;
    const auto bytes = backtrace(frames.data(), frames.size()) * sizeof(void*);
    const uint64_t path = std::hash<std::string_view>()({reinterpret_cast<const char*>(frames.data()), bytes});
    const std::lock_guard lock(mutex_);
    program_.push_back({core, instruction, path});
}

bool Recording::IsReported(const Program& program) const
{
    const RacesAllowed racing;
    testing::internal::CaptureStderr();
    // Kernels that go on to the card must not count on the compiler's help, which pointers switch off.
    Launch({.type = {static_cast<uint8_t>(launch_.cubeCoresPerSlot), static_cast<uint8_t>(launch_.vectorCoresPerSlot)},
            .automaticSync = false,
            .blockCount = launch_.blockCount,
            .entry = Replay,
            .closure = &program});
    testing::internal::GetCapturedStderr();
    return !CurrentFindings().Take().empty();
}

}  // namespace cubelab::test
