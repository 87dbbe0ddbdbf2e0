#include "sdk/lower/reg/lowerings.h"

#include "sdk/lower/reg/recorder.h"

namespace cubelab::sdk::vector::reg {
namespace {

using AscendC::Reg::LoadDist;
using AscendC::Reg::MaskDist;
using AscendC::Reg::StoreDist;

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

isa::LaneStrides Blocks(int32_t bytes, int64_t stride)
{
    return {8 * bytes, static_cast<int32_t>(stride * BLOCK_BYTES), static_cast<uint16_t>(BLOCK_BYTES / bytes),
            static_cast<uint16_t>(8 * bytes)};
}

Distribution DistributionOf(LoadDist dist)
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
    }
    return Padded(1, 1);
}

Distribution DistributionOf(StoreDist dist, int32_t bytes)
{
    using enum StoreDist;
    switch (dist) {
        case DIST_NORM: break;
        case DIST_NORM_B8: return Padded(1, 1);
        case DIST_NORM_B16: return Padded(2, 2);
        case DIST_NORM_B32: return Padded(4, 4);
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
StepOperand Odd(StepOperand even)
{
    even.address += even.bits / 8;
    return even;
}

void StoreMasked(const RegisterCall& call, void* to, const Distribution& spread, const Predicate& mask,
                 const Register& from)
{
    RegisterStep step = {Copying(spread.inUb.bits / 8),
                         call.InUb(to, spread.inUb, spread.alignment),
                         {call.In(from, spread.InRegister())}};
    step.lanes = static_cast<int16_t>(spread.Lanes());
    if (step.lanes > 1) {
        call.Govern(step, mask, spread.InRegister());
    }
    call.Record(step, step.mask && mask.period == 0);
}

}  // namespace

void Load(const char* api, const void* from, LoadDist dist, const Register& to, const Register* second)
{
    CUBELAB_REGISTER_CALL(api);
    using enum LoadDist;
    RequireRegisters(call, dist == DIST_DINTLV_B8 || dist == DIST_DINTLV_B16 || dist == DIST_DINTLV_B32, second);
    const Distribution spread = DistributionOf(dist);
    const StepOperand source = call.InUb(from, spread.inUb, spread.alignment);
    call.Copy(call.In(to, spread.InRegister()), source, spread.Lanes());
    if (second != nullptr) {
        call.Copy(call.In(*second, spread.InRegister()), Odd(source), spread.Lanes());
    }
}

void Store(const char* api, void* to, StoreDist dist, int32_t bytes, const Predicate& mask, const Register& from,
           const Register* second)
{
    CUBELAB_REGISTER_CALL(api);
    using enum StoreDist;
    RequireRegisters(call, dist == DIST_INTLV_B8 || dist == DIST_INTLV_B16 || dist == DIST_INTLV_B32, second);
    const Distribution spread = DistributionOf(dist, bytes);
    if (second == nullptr) {
        StoreMasked(call, to, spread, mask, from);
        return;
    }
    // Whatever the mask (documented).
    const StepOperand destination = call.InUb(to, spread.inUb, spread.alignment);
    call.Copy(destination, call.In(from, spread.InRegister()), spread.Lanes());
    call.Copy(Odd(destination), call.In(*second, spread.InRegister()), spread.Lanes());
}

void LoadBlocks(const char* api, const void* from, int64_t stride, const Predicate& mask, const Register& to)
{
    CUBELAB_REGISTER_CALL(api);
    if (mask.period == 0) {
        call.NotModelled("a computed mask to choose the blocks");
    }
    call.Copy(call.In(to, PackedBytes(1)),
              call.InUb(from, Blocks(1, call.Field("dataBlockStride", stride, 16)), BLOCK_BYTES),
              static_cast<int32_t>(RoundUp(mask.reach, BLOCK_BYTES)));
}

void StoreBlocks(const char* api, void* to, int64_t stride, int32_t bytes, const Predicate& mask, const Register& from)
{
    CUBELAB_REGISTER_CALL(api);
    StoreMasked(call, to, {Blocks(bytes, call.Field("dataBlockStride", stride, 16)), bytes}, mask, from);
}

void LoadMask(const char* api, const void* from, MaskDist dist, Predicate& to)
{
    CUBELAB_REGISTER_CALL(api);
    const int32_t times = dist == MaskDist::DIST_US ? 2 : 1;
    const StepOperand bits = call.InUb(from, Every(dist == MaskDist::DIST_DS ? 2 : 1, 1), BLOCK_BYTES / times);
    for (int32_t copy = 0; copy < times; ++copy) {
        call.Copy(call.In(to, Every(8 * times, 8), copy), bits, REGISTER_BYTES / times, copy == 0);
    }
    to.reach = REGISTER_BYTES;
    to.period = 0;
}

void StoreMask(const char* api, void* to, int32_t every, const Predicate& from)
{
    CUBELAB_REGISTER_CALL(api);
    call.Copy(call.InUb(to, Every(1, 1), BLOCK_BYTES / every), call.InMask(from, Every(8 * every, 8)),
              REGISTER_BYTES / every);
}

void LoadUnaligned(const char* api, const void* from, int32_t bytes, const Register& to)
{
    CUBELAB_REGISTER_CALL(api);
    call.Copy(call.In(to, PackedBytes(1)), call.InUb(from, PackedBytes(1), bytes), REGISTER_BYTES);
}

void StoreUnaligned(const char* api, void* to, int32_t bytes, int64_t count, const Register& from)
{
    CUBELAB_REGISTER_CALL(api);
    if (count * bytes > REGISTER_BYTES) {
        call.Complain(FindingKind::Limit,
                      fmt::format("stores {} elements, and a register has {}", count, REGISTER_BYTES / bytes));
        count = REGISTER_BYTES / bytes;
    }
    call.Copy(call.InUb(to, PackedBytes(1), bytes), call.In(from, PackedBytes(1)), static_cast<int32_t>(count * bytes));
}

void GatherOrScatter(const char* api, const Value& elements, const void* table, int32_t bytes, const Value& indices,
                     const Predicate& mask, bool scatters)
{
    CUBELAB_REGISTER_CALL(api);
    const int32_t laneBits = std::max(8 * bytes, 16);
    const int32_t indexBits = Bits(indices.type);
    if (Bits(elements.type) != (scatters ? 8 * bytes : laneBits) || IsFloat(indices.type) ||
        (indexBits != laneBits && (indexBits != 32 || laneBits != 64))) {
        call.Fail(FindingKind::Unsupported,
                  fmt::format("has a register of {} and indices of {} for elements of {} bits", Name(elements.type),
                              Name(indices.type), 8 * bytes),
                  "an index is as wide as an element; bytes take uint16_t, and are gathered into 16 bits");
    }
    const isa::LaneStrides lanes = Every(laneBits, 8 * bytes);
    const StepOperand inUb = call.InUb(table, Every(0, 8 * bytes), BLOCK_BYTES);
    const StepOperand inRegister = call.In(*elements.source, lanes);
    RegisterStep step = {.formula = Copying(bytes),
                         .to = scatters ? inUb : inRegister,
                         .from = {scatters ? inRegister : inUb, call.In(*indices.source, Every(indexBits, indexBits))},
                         .lanes = static_cast<int16_t>(8 * REGISTER_BYTES / laneBits),
                         .clears = !scatters};
    call.Govern(step, mask, lanes);
    call.Record(step, true);
}

}  // namespace cubelab::sdk::vector::reg
