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

/// The mask is now in its register, and all that is known of it is its reach.
CUBELAB_API void Forget(Predicate& mask, int32_t reach = REGISTER_BYTES)
{
    mask.reach = reach;
    mask.period = 0;
}

/// A register as elements of some type, or else a scalar.
struct Value {
    const Register* source;
    DType type;
    uint64_t scalar = 0;
};

constexpr bool Merges(AscendC::Reg::MaskMergeMode mode) { return mode == AscendC::Reg::MaskMergeMode::MERGING; }

CUBELAB_VECTOR_LOWERING void Assign(Register& to, const Register& from);
CUBELAB_VECTOR_LOWERING void EndFunction();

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

/// `second` is for the distributions that fill or empty two registers.
CUBELAB_VECTOR_LOWERING void Load(const char* api, const void* from, AscendC::Reg::LoadDist dist, const Register& to,
                                  const Register* second = nullptr);
CUBELAB_VECTOR_LOWERING void Store(const char* api, void* to, AscendC::Reg::StoreDist dist, int32_t bytes,
                                   const Predicate& mask, const Register& from, const Register* second = nullptr);
CUBELAB_VECTOR_LOWERING void LoadBlocks(const char* api, const void* from, int64_t stride, const Predicate& mask,
                                        const Register& to);
CUBELAB_VECTOR_LOWERING void StoreBlocks(const char* api, void* to, int64_t stride, int32_t bytes,
                                         const Predicate& mask, const Register& from);
CUBELAB_VECTOR_LOWERING void LoadMask(const char* api, const void* from, AscendC::Reg::MaskDist dist, Predicate& to);
/// Keeps one bit in `every`.
CUBELAB_VECTOR_LOWERING void StoreMask(const char* api, void* to, int32_t every, const Predicate& from);
CUBELAB_VECTOR_LOWERING void LoadUnaligned(const char* api, const void* from, int32_t bytes, const Register& to);
CUBELAB_VECTOR_LOWERING void StoreUnaligned(const char* api, void* to, int32_t bytes, int64_t count,
                                            const Register& from);

/// Between the lanes of `elements` and a table, whose elements have `bytes` and are numbered by `indices`.
CUBELAB_VECTOR_LOWERING void GatherOrScatter(const char* api, const Value& elements, const void* table, int32_t bytes,
                                             const Value& indices, const Predicate& mask, bool scatters);

/// Two registers, or two masks.
struct Pair {
    const Register& first;
    const Register& second;
};

CUBELAB_VECTOR_LOWERING void Select(const char* api, const Register& to, const Register& a, const Register& b,
                                    int32_t bytes, const Predicate& mask);
CUBELAB_VECTOR_LOWERING void DuplicateFirst(const char* api, const Register& to, const Register& from, int32_t bytes,
                                            const Predicate& mask, bool merges);
CUBELAB_VECTOR_LOWERING void Interleave(const char* api, const Pair& to, const Pair& from, int32_t bytes, bool undoes);
/// Between a whole register and one half of another, whose elements are half as wide.
CUBELAB_VECTOR_LOWERING void Resize(const char* api, const Value& to, const Value& from,
                                    AscendC::Reg::HighLowPart part);
CUBELAB_VECTOR_LOWERING void Combine(const char* api, isa::VectorOp op, Predicate& to, const Predicate& a,
                                     const Predicate& b, const Predicate& mask);
/// Gives a mask that is known wholly a register all the same.
CUBELAB_VECTOR_LOWERING void GiveRegister(const char* api, const Predicate& mask);

}  // namespace cubelab::sdk::vector::reg
