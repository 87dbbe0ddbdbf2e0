#include "sdk/lower/reg/lowerings.h"

#include "sdk/lower/reg/recorder.h"

namespace cubelab::sdk::vector::reg {
namespace {

using AscendC::Reg::LoadDist;
using AscendC::Reg::MaskDist;
using AscendC::Reg::StoreDist;

constexpr const char* NO_SUCH_DISTRIBUTION = "has a distribution that dav-3510 does not have";

/// Where the elements of an access lie in UB, and how far apart in the register.
struct Distribution {
    isa::LaneStrides inUb;
    int32_t laneBytes;
    int32_t alignment = BLOCK_BYTES;

    int32_t Lanes() const { return REGISTER_BYTES / laneBytes; }
    isa::LaneStrides InRegister() const { return Every(8 * laneBytes, inUb.bits); }
};

/// Each element fills `times` lanes.
Distribution Repeating(int32_t bytes, int32_t times)
{
    return {{0, bytes, static_cast<uint16_t>(times), static_cast<uint16_t>(8 * bytes)},
            bytes,
            std::min<int32_t>(BLOCK_BYTES, REGISTER_BYTES / times)};
}

Distribution Broadcast(int32_t bytes) { return {Every(0, 8 * bytes), bytes, bytes}; }
Distribution Alternate(int32_t bytes) { return {Every(16 * bytes, 8 * bytes), bytes}; }
Distribution Padded(int32_t bytes, int32_t laneBytes) { return {PackedBytes(bytes), laneBytes}; }
Distribution First(int32_t bytes) { return {PackedBytes(bytes), REGISTER_BYTES, bytes}; }

Distribution DistributionOf(const RegisterCall& call, LoadDist dist)
{
    using enum LoadDist;
    switch (dist) {
        case DIST_NORM: break;
        case DIST_BRC_B8: return Broadcast(1);
        case DIST_BRC_B16: return Broadcast(2);
        case DIST_BRC_B32: return Broadcast(4);
        case DIST_US_B8: return Repeating(1, 2);
        case DIST_US_B16: return Repeating(2, 2);
        case DIST_E2B_B16: return Repeating(2, 16);
        case DIST_E2B_B32: return Repeating(4, 8);
        case DIST_DS_B8:
        case DIST_DINTLV_B8: return Alternate(1);
        case DIST_DS_B16:
        case DIST_DINTLV_B16: return Alternate(2);
        case DIST_DINTLV_B32: return Alternate(4);
        case DIST_UNPACK_B8: return Padded(1, 2);
        case DIST_UNPACK_B16: return Padded(2, 4);
        case DIST_UNPACK_B32: return Padded(4, 8);
        case DIST_UNPACK4_B8: return Padded(1, 4);
        case DIST_BLK: return {Blocks(1, 0), 1};
        default: call.Fail(FindingKind::Unsupported, NO_SUCH_DISTRIBUTION);
    }
    return Padded(1, 1);
}

Distribution DistributionOf(const RegisterCall& call, StoreDist dist, int32_t bytes)
{
    using enum StoreDist;
    switch (dist) {
        case DIST_NORM: break;
        case DIST_NORM_B8: return Padded(1, 1);
        case DIST_NORM_B16: return Padded(2, 2);
        // An element of 64 bits is stored as two words under its one bit of the mask.
        case DIST_NORM_B32: return bytes == 8 ? Padded(8, 8) : Padded(4, 4);
        case DIST_FIRST_ELEMENT_B8: return First(1);
        case DIST_FIRST_ELEMENT_B16: return First(2);
        case DIST_FIRST_ELEMENT_B32: return First(4);
        case DIST_PACK_B16: return Padded(1, 2);
        case DIST_PACK_B32: return Padded(2, 4);
        case DIST_PACK_B64: return Padded(4, 8);
        case DIST_PACK4_B32: return Padded(1, 4);
        case DIST_INTLV_B8: return Alternate(1);
        case DIST_INTLV_B16: return Alternate(2);
        case DIST_INTLV_B32: return Alternate(4);
        default: call.Fail(FindingKind::Unsupported, NO_SUCH_DISTRIBUTION);
    }
    return Padded(bytes, bytes);
}

void RequireRegisters(const RegisterCall& call, bool needsTwo, const Register* second)
{
    if (needsTwo != (second != nullptr)) {
        call.Fail(FindingKind::Unsupported, needsTwo ? "has one register, and its distribution needs two"
                                                     : "has two registers, and its distribution needs one");
    }
}

/// The operand for the odd elements.
StepOperand Odd(const StepOperand& even) { return Later(even, even.bits / 8); }

void StoreMasked(const RegisterCall& call, const StepOperand& to, const Distribution& spread, const Predicate& mask,
                 const Register& from)
{
    RegisterStep step = {Copying(spread.inUb.bits / 8), to, {call.In(from, spread.InRegister())}};
    step.lanes = static_cast<int16_t>(spread.Lanes());
    if (step.lanes > 1) {
        call.Govern(step, mask, spread.InRegister());
    }
    call.Record(step, step.mask && mask.period == 0);
}

/// A word for each block: 1 if the mask has any of its elements, and otherwise 0.
Register BlocksOf(const RegisterCall& call, const Predicate& mask, int32_t bytes)
{
    const Register blocks = Scratch(SOURCES);
    const int32_t wordBytes = std::max(bytes, 4);
    const StepOperand words = call.In(blocks, PackedBytes(4));
    RegisterStep step = {.formula = Copying(4, 0),
                         .to = words,
                         .from = {call.InMask(mask, Every(8 * wordBytes, 32))},
                         .lanes = static_cast<int16_t>(REGISTER_BYTES / wordBytes),
                         .clears = true};
    // Only the first bit of an element counts.
    step.formula.op = isa::VectorOp::And;
    step.formula.scalar = bytes == 1 ? 0x01010101 : bytes == 2 ? 0x00010001 : 1;
    call.Record(step);
    step.from[0] = words;
    step.groupLanes = static_cast<int16_t>(BLOCK_BYTES / wordBytes);
    step.reduceOp = isa::ReduceOp::Max;
    call.Record(step);
    step.groupLanes = 0;
    step.formula.op = isa::VectorOp::NotEqual;
    step.formula.scalar = 0;
    call.Record(step);
    return blocks;
}

/// An unaligned access has the bytes of a register as they are, and the words of two registers in turn.
Distribution Unaligned(const Value& value, int32_t bytes)
{
    Distribution spread = value.high != nullptr ? Alternate(4) : Padded(1, 1);
    spread.alignment = bytes;
    return spread;
}

}  // namespace

void Load(const char* api, const void* from, LoadDist dist, const Value& to, const Register* second)
{
    CUBELAB_REGISTER_CALL(api);
    using enum LoadDist;
    RequireRegisters(call, dist == DIST_DINTLV_B8 || dist == DIST_DINTLV_B16 || dist == DIST_DINTLV_B32, second);
    if (second != nullptr) {
        call.RequireOneRegister(to);
    } else if (to.high != nullptr) {
        call.Expect(dist == DIST_NORM, rules::LONG_ELEMENT_DISTRIBUTION);
        dist = DIST_DINTLV_B32;
        second = to.high;
    }
    const Distribution spread = DistributionOf(call, dist);
    const StepOperand source = call.InUb(from, spread.inUb, spread.alignment);
    call.Copy(call.In(*to.source, spread.InRegister()), source, spread.Lanes());
    if (second != nullptr) {
        call.Copy(call.In(*second, spread.InRegister()), Odd(source), spread.Lanes());
    }
}

void Store(const char* api, void* to, StoreDist dist, int32_t bytes, const Predicate& mask, const Value& from,
           const Register* second)
{
    CUBELAB_REGISTER_CALL(api);
    using enum StoreDist;
    RequireRegisters(call, dist == DIST_INTLV_B8 || dist == DIST_INTLV_B16 || dist == DIST_INTLV_B32, second);
    if (dist != DIST_NORM && dist != DIST_NORM_B32) {
        call.RequireOneRegister(from);
    }
    const Distribution spread = from.high != nullptr ? Alternate(4) : DistributionOf(call, dist, bytes);
    const StepOperand destination = call.InUb(to, spread.inUb, spread.alignment);
    if (second == nullptr) {
        for (int32_t word = 0; word < Words(from); ++word) {
            StoreMasked(call, Later(destination, 4 * word), spread, mask, Word(from, word));
        }
        return;
    }
    // Whatever the mask (documented).
    call.Copy(destination, call.In(*from.source, spread.InRegister()), spread.Lanes());
    call.Copy(Odd(destination), call.In(*second, spread.InRegister()), spread.Lanes());
}

void LoadBlocks(const char* api, const void* from, int64_t stride, const Predicate& mask, const Value& to)
{
    CUBELAB_REGISTER_CALL(api);
    call.RequireOneRegister(to);
    RegisterStep step = {.formula = Copying(1),
                         .to = call.In(*to.source, PackedBytes(1)),
                         .from = {call.InUb(from, Blocks(1, call.Field("dataBlockStride", stride, 16)), BLOCK_BYTES)},
                         .lanes = static_cast<int16_t>(RoundUp(mask.reach, BLOCK_BYTES)),
                         .clears = true};
    if (mask.period != 0 && BLOCK_BYTES % mask.period == 0) {
        return call.Record(step);
    }
    // As a gather whose indices count for nothing, it never reaches a masked block, which may lie outside UB.
    step.mask = call.In(BlocksOf(call, mask, ElementBytes(to)), WordForEachBlock(1, 8));
    call.RecordIndexed(step, step.mask, 0);
}

void StoreBlocks(const char* api, void* to, int64_t stride, int32_t bytes, const Predicate& mask, const Value& from)
{
    CUBELAB_REGISTER_CALL(api);
    call.RequireOneRegister(from);
    const Distribution spread = {Blocks(bytes, call.Field("dataBlockStride", stride, 16)), bytes};
    StoreMasked(call, call.InUb(to, spread.inUb, spread.alignment), spread, mask, *from.source);
}

void LoadMask(const char* api, const void* from, MaskDist dist, Predicate& to)
{
    CUBELAB_REGISTER_CALL(api);
    const int32_t times = dist == MaskDist::DIST_US ? 2 : 1;
    call.SpreadBits(to, call.InUb(from, Every(dist == MaskDist::DIST_DS ? 2 : 1, 1), BLOCK_BYTES / times), times);
}

void StoreMask(const char* api, void* to, int32_t every, const Predicate& from, OddBytes* odd)
{
    CUBELAB_REGISTER_CALL(api);
    const StepOperand bits = call.InUb(to, Every(1, 1), BLOCK_BYTES / every);
    call.Copy(bits, call.InMask(from, Every(8 * every, 8)), REGISTER_BYTES / every);
    call.NoteStore(odd, bits.address, bits.address + BLOCK_BYTES / every);
}

void LoadUnaligned(const char* api, const void* from, int32_t bytes, const Value& to, OddBytes* odd)
{
    CUBELAB_REGISTER_CALL(api);
    const Distribution spread = Unaligned(to, bytes);
    const StepOperand source = call.InUb(from, spread.inUb, spread.alignment);
    if (odd == nullptr) {
        call.Expect(to.high == nullptr, rules::LOAD_TAKES_ONE_REGISTER);
    } else {
        const auto isPrimedBy = [&](int32_t next) {
            return next == OddBytes::ANYWHERE || (next >= 0 && next / BLOCK_BYTES == source.address / BLOCK_BYTES);
        };
        call.Expect(source.address % BLOCK_BYTES == 0 || isPrimedBy(odd->nextLoad) || isPrimedBy(odd->nextPointer),
                    rules::LOAD_IS_PRIMED, "starts at UB {:#x}", source.address);
        odd->nextLoad = odd->nextPointer = source.address + Words(to) * REGISTER_BYTES;
    }
    for (int32_t word = 0; word < Words(to); ++word) {
        call.Copy(call.In(Word(to, word), spread.InRegister()), Later(source, 4 * word), spread.Lanes());
    }
}

void StoreUnaligned(const char* api, void* to, int32_t bytes, int64_t count, const Value& from, OddBytes* odd)
{
    CUBELAB_REGISTER_CALL(api);
    if (const int64_t most = Words(from) * REGISTER_BYTES / bytes; count > most) {
        call.Complain(FindingKind::Limit, fmt::format("stores {} elements, and a register has {}", count, most));
        count = most;
    }
    const Distribution spread = Unaligned(from, bytes);
    const StepOperand destination = call.InUb(to, spread.inUb, spread.alignment);
    for (int32_t word = 0; word < Words(from); ++word) {
        call.Copy(Later(destination, 4 * word), call.In(Word(from, word), spread.InRegister()),
                  static_cast<int32_t>(count * bytes / Words(from) / spread.laneBytes));
    }
    if (count > 0) {
        call.NoteStore(odd, destination.address, static_cast<int32_t>(destination.address + count * bytes));
    }
}

void ReportUnstored(const OddBytes& odd)
{
    Call({odd.storeApi, odd.storeAddress}).Expect(false, rules::STORE_IS_FINISHED, "loses its last elements");
}

}  // namespace cubelab::sdk::vector::reg
