// What the fronts of the vector operations hand to their lowering.
#pragma once

#include <initializer_list>

#include "model/isa/vector_op.h"
#include "sdk/types/vector_params.h"

namespace cubelab::sdk::vector {

/// A `mask` argument: the number of leading lanes, or two words with a bit for each lane.
struct Mask {
    template <class T, std::enable_if_t<std::is_convertible_v<T, uint64_t>, int> = 0>
    CUBELAB_API Mask(T lanes) : low(lanes)
    {
    }
    template <class T>
    CUBELAB_API Mask(const T* words) : low(words[0]), high(words[1]), isBitwise(true)
    {
    }

    uint64_t low;
    uint64_t high = 0;
    bool isBitwise = false;
};

/// Which lanes a call works on.
struct LaneRange {
    Mask mask;
    int64_t repeats;
    bool setsMask;
    bool isCount = false;  // the call takes a number of elements, which is in `mask`
};

CUBELAB_API LaneRange Count(int64_t count, bool setsMask = true) { return {count, 1, setsMask, true}; }

struct Strides {
    int64_t block;
    int64_t repeat;
    int blockBits = 8;
    int repeatBits = 8;
};

struct Argument {
    enum class Kind : uint8_t { Packed, Strided, FirstElement, Scalar };

    Operand operand;
    Kind kind;
    Strides strides = {};
    uint64_t scalar = 0;
};

/// A row of the table, and what the call has chosen about it.
struct Arithmetic {
    isa::VectorRow row;
    bool keepsSubnormals = false;
    bool roundsShift = false;
};

/// The registers in which the vector unit leaves something for the scalar unit.
enum class Result : uint8_t {
    KeptCount,  // of the last GatherMask
    Merged,     // 16 bits for each list of the last MrgSort
    Sum,        // of the last ReduceSum of a count
    Extreme,    // the last maximum or minimum, and its index in the high word
};

// A cube kernel may set the mask too.
CUBELAB_LOWERING void SetMask(const char* api, const Mask& mask, bool isCount);
CUBELAB_LOWERING void SetMaskMode(const char* api, bool counts);

}  // namespace cubelab::sdk::vector
