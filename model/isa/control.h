// The instructions that order others, and what the scalar unit does by itself. Their meaning is in ordering.h.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>

#include "model/isa/transfer.h"

namespace cubelab::isa {

/// One of the flags between two pipes of a core.
struct Event {
    static constexpr int IDS = 8;
    static constexpr int COUNT = PIPE_COUNT * PIPE_COUNT * IDS;
    Pipe from;
    Pipe to;
    int id;

    int Index() const { return (static_cast<int>(from) * PIPE_COUNT + static_cast<int>(to)) * IDS + id; }
    bool operator==(const Event&) const = default;
};

inline std::string Name(Event event)
{
    return std::string(cubelab::Name(event.from)) + "_" + cubelab::Name(event.to) + " event " +
           std::to_string(event.id);
}

struct SetFlag {
    Event event;
};

struct WaitFlag {
    Event event;
};

struct Barrier {};

inline constexpr int MUTEX_IDS = 32;

struct Lock {
    int id;
};

struct Unlock {
    int id;
};

/// The values are the modes' numbers in the API.
enum class CrossMode : uint8_t {
    AllOfKind = 0,
    VectorsOfBlock = 1,
    CubeAndVectors = 2,
    CubeAndOneVector = 4,  // the cube core adds 16 to the id for the second vector core
};

struct CrossFlag {
    static constexpr int IDS = 16;
    static constexpr int MAX_COUNT = 15;
    CrossMode mode;
    int id;
};

struct CrossSet {
    CrossFlag flag;
};

struct CrossWait {
    CrossFlag flag;
};

struct ClearUnitFlags {};

/// Later writes to GM carry the mode themselves. This marks where it was set.
struct SetAtomic {
    Atomic atomic;
};

/// The scalar unit reaches GM through a write-back cache of its own. The model keeps none: the checker follows these.
struct CacheControl {
    static constexpr int64_t LINE_BYTES = 64;

    /// To clean a line is to write it back if it is dirty, and to drop it.
    enum class Kind : uint8_t { CleanLine, CleanAll, DropAll, Preload, AwaitGm, AwaitAll };
    Kind kind;
    int64_t address = 0;

    bool Evicts(int64_t other) const
    {
        return kind == Kind::CleanLine ? address / LINE_BYTES == other / LINE_BYTES
                                       : kind == Kind::CleanAll || kind == Kind::DropAll;
    }
};

template <class Op, class... Candidates>
concept OneOf = (std::same_as<Op, Candidates> || ...);

/// The instructions that touch no data.
template <class Op>
concept Ordering =
    OneOf<Op, SetFlag, WaitFlag, Barrier, Lock, Unlock, CrossSet, CrossWait, ClearUnitFlags, SetAtomic, CacheControl>;

/// A load or store by the scalar unit, which the kernel's own code then performs.
struct ScalarAccess {
    Operand at;
    int64_t bytes;
    bool isWrite;
    bool isAtomic = false;  // a write that also reads, in one step
    bool replaces = false;  // an atomic one whose new value does not depend on the old
};

/// A write to GM of at most this size may be a flag that another core polls (assumed).
inline constexpr int64_t FLAG_BYTES = 64;
/// A copy to UB of at most this size may be a poll of several (assumed).
inline constexpr int64_t POLLED_BYTES = 64 * 1024;

}  // namespace cubelab::isa
