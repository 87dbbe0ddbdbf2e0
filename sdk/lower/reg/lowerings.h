// The vector operations on registers.
#pragma once

#include "sdk/lower/vector/operands.h"
#include "sdk/types/register_modes.h"

namespace cubelab::sdk::vector::reg {

struct Register {
    static constexpr int32_t UNNUMBERED = -1;

    mutable int32_t number = UNNUMBERED;
};

/// What is known of a mask without its value: no bit from `reach` on is set. A mask with a `period` is known wholly,
/// and needs no register: it has that reach, and each bit at a multiple of the period.
struct Predicate : Register {
    int32_t reach = REGISTER_BYTES;
    int32_t period = 0;
};

/// A register as elements of some type, or else a scalar.
struct Value {
    const Register* source;
    DType type;
    uint64_t scalar = 0;
    const Register* high = nullptr;  // with this, there are 64 elements of 64 bits, and `source` has their low words
};

/// The card carries the odd bytes of an unaligned access in a register. Here each access is whole at once, and this
/// only notes whether the card's would be.
struct OddBytes {
    static constexpr int32_t ANYWHERE = -1;
    static constexpr int32_t NOWHERE = -2;

    // Where in UB the next load may start: a register on from the last one, or as far as its pointer moved.
    int32_t nextLoad = NOWHERE;
    int32_t nextPointer = NOWHERE;
    // The last store, while its end has not reached UB.
    mutable const char* storeApi = nullptr;
    const void* storeAddress = nullptr;
    int32_t storeEnd = ANYWHERE;

    CUBELAB_API static int32_t OffsetOf(const void* pointer)
    {
        return static_cast<int32_t>(OnChipOffset(reinterpret_cast<uintptr_t>(pointer)));
    }
    CUBELAB_API void Prime(const void* pointer) { nextLoad = nextPointer = OffsetOf(pointer); }
};

constexpr bool Merges(AscendC::Reg::MaskMergeMode mode) { return mode == AscendC::Reg::MaskMergeMode::MERGING; }

// Functions.

/// Says whether the core is now inside a vector function, and returns whether it was.
CUBELAB_LOWERING bool SetInFunction(bool isInside);
CUBELAB_VECTOR_LOWERING void EndFunction();
CUBELAB_VECTOR_LOWERING void WaitForAccesses(const char* api, AscendC::Reg::MemType from, AscendC::Reg::MemType to);
CUBELAB_VECTOR_LOWERING void Assign(Register& to, const Register& from);
CUBELAB_VECTOR_LOWERING void DumpRegister(const char* api, const Value& from, uint32_t label, uint32_t count);

// Arithmetic.

struct Modes {
    const Predicate* mask = nullptr;  // null for all lanes
    bool merges = false;
    AscendC::Reg::RegLayout layout = AscendC::Reg::RegLayout::ZERO;  // the place of a narrow element in a wide lane
};

CUBELAB_VECTOR_LOWERING void Map(const Arithmetic& arithmetic, const Modes& modes, const Value& to,
                                 std::initializer_list<Value> from);
CUBELAB_VECTOR_LOWERING void Cast(const char* api, const Predicate& mask, const Value& to, const Value& from,
                                  const AscendC::Reg::CastTrait& trait);
CUBELAB_VECTOR_LOWERING void Compare(const char* api, Predicate& to, const Value& a, const Value& b,
                                     AscendC::CMPMODE mode, const Predicate& mask);
CUBELAB_VECTOR_LOWERING void ReduceGroups(const char* api, AscendC::ReduceType type, int32_t groupBytes,
                                          const Value& to, const Value& from, const Predicate& mask);
/// From a register or a scalar.
CUBELAB_VECTOR_LOWERING void Move(const char* api, const Modes& modes, const Value& to, const Value& from);
/// Counts up from `least`, or with `minusLastLane` down to it.
CUBELAB_VECTOR_LOWERING void NumberLanes(const Value& to, const Value& least, const Value* minusLastLane);

struct Carries {
    Predicate& out;
    const Predicate* in;
    bool subtracts;  // by adding the complement, so a carry means that nothing was borrowed
};

CUBELAB_VECTOR_LOWERING void AddWithCarries(const char* api, const Carries& carries, const Value& to, const Value& a,
                                            const Value& b, const Predicate& mask);
CUBELAB_VECTOR_LOWERING void MultiplyLong(const Value& low, const Value& high, const Value& a, const Value& b,
                                          const Predicate& mask);

// Loads and stores. `bytes` are those of an element.

/// `second` is for the distributions that fill or empty two registers.
CUBELAB_VECTOR_LOWERING void Load(const char* api, const void* from, AscendC::Reg::LoadDist dist, const Value& to,
                                  const Register* second = nullptr);
CUBELAB_VECTOR_LOWERING void Store(const char* api, void* to, AscendC::Reg::StoreDist dist, int32_t bytes,
                                   const Predicate& mask, const Value& from, const Register* second = nullptr);
CUBELAB_VECTOR_LOWERING void LoadBlocks(const char* api, const void* from, int64_t stride, const Predicate& mask,
                                        const Value& to);
CUBELAB_VECTOR_LOWERING void StoreBlocks(const char* api, void* to, int64_t stride, int32_t bytes,
                                         const Predicate& mask, const Value& from);
CUBELAB_VECTOR_LOWERING void LoadMask(const char* api, const void* from, AscendC::Reg::MaskDist dist, Predicate& to);
/// Keeps one bit in `every`.
CUBELAB_VECTOR_LOWERING void StoreMask(const char* api, void* to, int32_t every, const Predicate& from,
                                       OddBytes* odd = nullptr);
CUBELAB_VECTOR_LOWERING void LoadUnaligned(const char* api, const void* from, int32_t bytes, const Value& to,
                                           OddBytes* odd = nullptr);
CUBELAB_VECTOR_LOWERING void StoreUnaligned(const char* api, void* to, int32_t bytes, int64_t count, const Value& from,
                                            OddBytes* odd = nullptr);
CUBELAB_LOWERING void ReportUnstored(const OddBytes& odd);

/// The odd bytes go to either of the two places.
CUBELAB_API void FinishStore(OddBytes& odd, const void* at, const void* advanced)
{
    if (odd.storeApi != nullptr && odd.storeEnd != OddBytes::ANYWHERE && odd.storeEnd != OddBytes::OffsetOf(at) &&
        odd.storeEnd != OddBytes::OffsetOf(advanced)) {
        ReportUnstored(odd);
    }
    odd.storeApi = nullptr;
}

// Gathers and scatters.

/// Between the lanes of `elements` and a table, whose elements have `bytes` and are numbered by `indices`.
CUBELAB_VECTOR_LOWERING void GatherOrScatter(const char* api, const Value& elements, const void* table, int32_t bytes,
                                             const Value& indices, const Predicate& mask, bool scatters);
CUBELAB_VECTOR_LOWERING void GatherBlocks(const char* api, const Value& to, const void* table, const Value& offsets,
                                          const Predicate& mask);
CUBELAB_VECTOR_LOWERING void GatherLanes(const Value& to, const Value& table, const Value& indices);

// What counts the lanes of a mask. The AR register has the bytes that have been squeezed for storing.

CUBELAB_VECTOR_LOWERING void Squeeze(const char* api, const Value& to, const Value& from, const Predicate& mask,
                                     bool isForStore);
CUBELAB_VECTOR_LOWERING void StoreSqueezed(const char* api, void* base, const Value& from, bool advances,
                                           OddBytes& odd);
CUBELAB_VECTOR_LOWERING void ClearSqueezedBytes();
CUBELAB_VECTOR_LOWERING int64_t SqueezedBytes();
CUBELAB_VECTOR_LOWERING void CountLanesBefore(const char* api, const Value& to, const Predicate& mask);
CUBELAB_VECTOR_LOWERING void AddToBins(const Value& bins, const Value& from, const Predicate& mask, int32_t part,
                                       bool isCumulative);

// Shuffles.

struct Pair {
    Value first;
    Value second;
};

CUBELAB_VECTOR_LOWERING void Select(const Value& to, const Value& a, const Value& b, const Predicate& mask);
CUBELAB_VECTOR_LOWERING void DuplicateLane(const Modes& modes, const Value& to, const Value& from,
                                           AscendC::Reg::HighLowPart end);
CUBELAB_VECTOR_LOWERING void Interleave(const char* api, const Pair& to, const Pair& from, bool undoes);
/// Between a whole register and one half of another, whose elements are half as wide.
CUBELAB_VECTOR_LOWERING void Resize(const char* api, const Value& to, const Value& from,
                                    AscendC::Reg::HighLowPart part);

// Masks. `bytes` are those of the elements that one is for.

CUBELAB_VECTOR_LOWERING void Combine(const char* api, isa::VectorOp op, Predicate& to, const Predicate& a,
                                     const Predicate& b, const Predicate& mask);
CUBELAB_VECTOR_LOWERING void InterleaveMasks(const char* api, Predicate& to0, Predicate& to1, const Predicate& from0,
                                             const Predicate& from1, int32_t bytes, bool undoes);
CUBELAB_VECTOR_LOWERING void ResizeMask(const char* api, Predicate& to, const Predicate& from,
                                        AscendC::Reg::HighLowPart part, bool packs);
/// A register has a bit for each element of several masks, and `part` says which.
CUBELAB_VECTOR_LOWERING void MaskFromBits(Predicate& to, const Value& bits, int32_t part);
/// From the bits of SetVectorMask.
CUBELAB_VECTOR_LOWERING void MaskFromVectorMask(Predicate& to, int32_t bytes);

}  // namespace cubelab::sdk::vector::reg
