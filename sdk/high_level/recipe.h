// A high-level call that works lane by lane, as a list of basic operations. Not for kernels to include.
#pragma once

#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {

struct Recipe {
    /// The source, the result, the parts of the work buffer, and a line's constant.
    enum Slot : uint8_t { X, Y, T0, T1, T2, CONSTANT };

    struct Line {
        isa::VectorRow row;
        Slot to;
        Slot a;
        Slot b = CONSTANT;
        float constant = 0;
    };

    std::span<const Line> lines;
    bool widensHalf = false;  // the lines then work on floats, between two casts
};

/// In the work buffer, a piece at a time, or in registers on a chip that has them.
void Follow(const Sequence& call, const Recipe& recipe, const Operand& to, const Operand& from, const WorkBuffer& work,
            int64_t count);

}  // namespace cubelab::sdk::high_level
