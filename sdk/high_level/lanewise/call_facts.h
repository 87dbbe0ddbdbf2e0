// The words that call_table.h is written in, and its rows as data. Not for kernels to include.
#pragma once

#include "model/isa/vector_rows.h"
#include "model/numeric/integer.h"
#include "sdk/high_level/lanewise/call_name.h"

namespace cubelab::sdk::high_level::lanewise {

namespace columns {

using namespace isa::columns;

inline constexpr EnumSet<DType> BASE = FLOAT | EnumSet<DType>{DType::Int32};
inline constexpr EnumSet<DType> WIDE_BASE = ANY_FLOAT | INT8 | INT16 | INT32;

enum Widening : uint8_t { NEVER, ALWAYS, IN_MEMORY, IN_REGISTERS, ON_REQUEST };

/// These hold on dav-2201, where a call that does not widen keeps its steps in its operands.
enum Habit : uint8_t {
    NONE = 0,
    REREADS_FIRST = 1,  // it reads that source again after it has begun to write its destination
    REREADS_SECOND = 2,
    REREADS_BOTH = 3,
    REUSES = 4,        // with isReuseSource, a source of floats stands in for one part of the work buffer
    MAY_REREAD = 8,    // it rereads its first source too, which matters for some values only
    WRITES_LAST = 16,  // only its last step writes its destination, so its work buffer can start there
};

}  // namespace columns

struct CallFacts {
    const char* name;
    isa::VectorTypes types;
    columns::Widening widening;
    int64_t wideParts;
    int64_t narrowParts;
    int64_t shortestPiece;  // in elements; the card cannot work with a buffer that holds fewer
    int habits;

    constexpr bool Reuses(int64_t elementBytes, const Options& options) const
    {
        return (habits & columns::REUSES) != 0 && options.reusesSource && elementBytes == sizeof(float);
    }

    /// The card's work buffer, in elements for each element.
    constexpr int64_t Parts(int64_t elementBytes, const Options& options = {}) const
    {
        if (elementBytes == sizeof(float)) {
            return wideParts - (Reuses(elementBytes, options) ? 1 : 0);
        }
        return widening == columns::ON_REQUEST && options.isPrecise ? 2 * (narrowParts + 1) : narrowParts;
    }
};

namespace columns {

inline constexpr CallFacts CALLS[] = {
#define CUBELAB_LANE_CALL(Name, narrow, wide, ...) {#Name, {narrow, wide}, __VA_ARGS__},
#include "sdk/high_level/lanewise/call_table.h"
};

}  // namespace columns

constexpr const CallFacts& FactsFor(CallName name) { return columns::CALLS[static_cast<int>(name)]; }

/// What a few calls keep in their work buffer even on dav-3510.
struct Spill {
    int64_t bytes = 0;
    int64_t leastBytes = bytes;  // fewer for a call that can work in pieces
};

inline constexpr int64_t ANGLE_TABLE_BYTES = 32;

constexpr Spill SpillOf(CallName name, const Options& options, int64_t elementBytes, int64_t count)
{
    const bool isHalf = elementBytes == 2;
    const int64_t floats = 4 * count;
    const int64_t angles = 8 * RoundUp(count, 32) + ANGLE_TABLE_BYTES;
    switch (name) {
        case CallName::Sin:
        case CallName::Cos: return options.isPrecise ? Spill{angles, 32} : Spill{};
        case CallName::SinCos: return {angles, angles - (isHalf ? ANGLE_TABLE_BYTES : 0)};
        case CallName::Power: return options.isPrecise ? Spill{3 * floats, 12} : Spill{};
        case CallName::Exp: return {256};
        case CallName::Lgamma: return {floats};
        case CallName::Digamma: return {isHalf ? 2 * floats : 0};
        default: return {};
    }
}

}  // namespace cubelab::sdk::high_level::lanewise
