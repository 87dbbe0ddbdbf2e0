// The operations that count the lanes of a mask. Their cycles are from the vendor's table of throughput.
#include <cstring>

#include "sdk/lower/reg/recorder.h"

namespace cubelab::sdk::vector::reg {
namespace {

using Kind = RegisterStep::Kind;

/// The AR register, and what it held before the last squeeze: that is where the squeeze's elements go.
StepOperand Total(const RegisterCall& call) { return call.In(Scratch(SQUEEZED_BYTES), PackedBytes(4)); }
StepOperand Start(const RegisterCall& call) { return Later(Total(call), 4); }

/// Keeps the lanes that the store will write, as a mask of one byte for each, and adds their bytes to AR.
void PrepareStore(const RegisterCall& call, const Predicate& mask, int32_t bytes)
{
    Squeezes& squeezes = call.GetSqueezes();
    call.Expect(squeezes.wasCleared, rules::SQUEEZE_FOLLOWS_CLEAR);
    call.Expect(squeezes.unstoredElementBytes == 0, rules::SQUEEZE_IS_STORED);
    squeezes = {true, bytes};
    RegisterStep step = {.formula = Copying(1, 0),
                         .to = call.In(Scratch(SQUEEZED_MASK), PackedBytes(1)),
                         .from = {call.InMask(mask, Every(8 * bytes, 8))},
                         .lanes = static_cast<int16_t>(REGISTER_BYTES / bytes),
                         .clears = true,
                         .kind = Kind::Squeeze};
    call.Govern(step, mask, PackedBytes(bytes));
    call.Record(step, true);
    call.Record({.formula = Copying(4, 0), .to = Start(call), .from = {Total(call)}, .lanes = 1});
    RegisterStep count = {
        .formula = Copying(4, 0), .to = Total(call), .mask = step.mask, .lanes = step.lanes, .kind = Kind::Count};
    count.formula.scalar = bytes;
    call.Record(count);
}

}  // namespace

void Squeeze(const char* api, const Value& to, const Value& from, const Predicate& mask, bool isForStore)
{
    using namespace types;
    CUBELAB_REGISTER_CALL(api);
    call.RequireType({INT8 | INT16 | INT32 | FLOAT}, from.type);
    const int32_t bytes = ElementBytes(from);
    RegisterStep step = {.formula = Copying(bytes, 5),
                         .to = call.In(*to.source, PackedBytes(bytes)),
                         .from = {call.In(*from.source, PackedBytes(bytes))},
                         .lanes = static_cast<int16_t>(REGISTER_BYTES / bytes),
                         .clears = true,
                         .kind = Kind::Squeeze};
    call.Govern(step, mask, PackedBytes(bytes));
    call.Record(step, true);
    if (isForStore) {
        PrepareStore(call, mask, bytes);
    }
}

void StoreSqueezed(const char* api, void* base, const Value& from, bool advances, OddBytes& odd)
{
    CUBELAB_REGISTER_CALL(api);
    call.RequireOneRegister(from);
    const int32_t bytes = std::exchange(call.GetSqueezes().unstoredElementBytes, 0);
    if (bytes == 0) {
        call.Fail(FindingKind::Limit, "has no count, and no squeeze has left it one",
                  "precede each such store with Squeeze<T, GatherMaskMode::STORE_REG>, or pass a count");
    }
    call.RecordIndexed({.formula = Copying(bytes),
                        .to = call.InUb(base, PackedBytes(bytes), bytes),
                        .from = {call.In(*from.source, PackedBytes(bytes))},
                        .mask = call.In(Scratch(SQUEEZED_MASK), PackedBytes(1)),
                        .lanes = static_cast<int16_t>(REGISTER_BYTES / bytes)},
                       call.In(Scratch(SQUEEZED_BYTES), Every(0, 32), 4), 1);
    if (!advances) {
        call.Record({.formula = Copying(4, 0), .to = Total(call), .from = {Start(call)}, .lanes = 1});
    }
    call.NoteStore(&odd, OddBytes::ANYWHERE, OddBytes::ANYWHERE);
}

void ClearSqueezedBytes()
{
    CUBELAB_REGISTER_CALL("ClearSpr");
    call.GetSqueezes().wasCleared = true;
    call.Clear(Scratch(SQUEEZED_BYTES));
}

int64_t SqueezedBytes()
{
    const RegisterCall call({"GetSpr", __builtin_return_address(0)});
    uint32_t bytes = 0;
    if (call.IsFor(CoreKind::Vector)) {
        std::memcpy(&bytes, call.Await(Scratch(SQUEEZED_BYTES)).data(), sizeof bytes);
    }
    return bytes;
}

void CountLanesBefore(const char* api, const Value& to, const Predicate& mask)
{
    CUBELAB_REGISTER_CALL(api);
    call.RequireType({types::INT8 | types::INT16 | types::INT32}, to.type);
    const int32_t bytes = ElementBytes(to);
    call.Record({.formula = Copying(bytes, 4),
                 .to = call.In(*to.source, PackedBytes(bytes)),
                 .mask = call.InMask(mask, Every(8 * bytes, 8)),
                 .lanes = static_cast<int16_t>(REGISTER_BYTES / bytes),
                 .clears = true,
                 .kind = Kind::CountBefore});
}

void AddToBins(const Value& bins, const Value& from, const Predicate& mask, int32_t part, bool isCumulative)
{
    CUBELAB_REGISTER_CALL("Histograms");
    // Each of the 256 bytes takes part in a result of 16 bits, so this is 8 cycles.
    RegisterStep step = {.formula = Copying(2, 4),
                         .to = call.In(*bins.source, PackedBytes(2)),
                         .from = {call.In(*from.source, PackedBytes(1))},
                         .lanes = REGISTER_BYTES,
                         .kind = isCumulative ? Kind::CumulativeHistogram : Kind::Histogram};
    step.formula.scalar = part * step.ResultLanes();
    call.Govern(step, mask, PackedBytes(1));
    call.Record(step);
}

}  // namespace cubelab::sdk::vector::reg
