#include "sdk/cce/sync.h"

#include "sdk/cce/intrinsic_call.h"
#include "sdk/lower/scalar_cache.h"

using namespace cubelab;
using namespace cubelab::cce;
using namespace cubelab::sdk;

namespace {

constexpr int WITHIN_BLOCK = static_cast<int>(isa::CrossMode::CubeAndOneVector);

}  // namespace

void ffts_cross_core_sync(pipe_t pipe, uint64_t message)
{
    const auto call = CUBELAB_INTRINSIC;
    cross::Set(call.Api(), BitsAt(message, 4, 2), pipe, BitsAt(message, 8, 4));
}

void wait_flag_dev(int64_t id) { cross::Wait(CUBELAB_INTRINSIC.Api(), 0, PIPE_S, BitsAt(id, 0, 4)); }
void wait_flag_dev(pipe_t pipe, int64_t id) { cross::Wait(CUBELAB_INTRINSIC.Api(), 0, pipe, BitsAt(id, 0, 4)); }
void set_intra_block(pipe_t pipe, int64_t id)
{
    cross::Set(CUBELAB_INTRINSIC.Api(), WITHIN_BLOCK, pipe, BitsAt(id, 0, 16));
}

void wait_intra_block(pipe_t pipe, int64_t id)
{
    const auto call = CUBELAB_INTRINSIC;
    call.Require(Feature::PairFlags, "signals to one core of its block");
    cross::Wait(call.Api(), WITHIN_BLOCK, pipe, BitsAt(id, 0, 16));
}

// The model's cores signal each other directly, and need no address for it.
void set_ffts_base_addr(uint64_t address) { CUBELAB_CALL(__func__).Regs().intrinsics.signalAddress = address; }
int64_t get_ffts_base_addr() { return CUBELAB_CALL(__func__).Regs().intrinsics.signalAddress; }

void get_buf(pipe_t pipe, int32_t id, bool goesOn)
{
    const auto call = CUBELAB_INTRINSIC;
    call.Refuse(goesOn, "the mode that does not block");
    Lock(PipeOf(pipe), id);
}

void rls_buf(pipe_t pipe, int32_t id, bool goesOn)
{
    const auto call = CUBELAB_INTRINSIC;
    call.Refuse(goesOn, "the mode that does not block");
    Unlock(PipeOf(pipe), id);
}

void dci() { DropCache(CUBELAB_INTRINSIC.Api()); }
void dsb(int32_t memory) { AwaitAccesses(CUBELAB_INTRINSIC.Api(), memory); }
void dcci(const volatile void* address, uint64_t lines, uint64_t memory)
{
    CleanCache(CUBELAB_INTRINSIC.Api(), reinterpret_cast<int64_t>(address), lines, memory);
}
