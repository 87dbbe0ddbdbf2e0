// A launch as the timer remembers it: four bytes an instruction, and no constant of the chip's speed, so that one trace
// can be timed again with others.
#pragma once

#include <string>
#include <vector>

#include "model/isa/ordering.h"
#include "model/timing/flag_stores.h"

namespace cubelab::timing {

/// The bytes of GM that a transfer touches, wherever they start.
struct GmShape {
    int64_t runBytes = 0;
    std::array<int64_t, 3> counts = {};
    std::array<int64_t, 3> strides = {};
    bool reshapes = false;  // ND2NZ, which cuts every run on its own
    DType type = DType::Uint8;

    int64_t Runs() const { return counts[0] * counts[1] * counts[2]; }
    auto operator<=>(const GmShape&) const = default;
};

/// What instructions that take the same time have in common.
struct Action {
    enum class Type : uint8_t {
        Nothing,
        Move,          // `amount` bytes to the buffer `to`
        Multiply,      // `amount` pairs of fractals
        MultiplyFp32,  // likewise
        Vector,        // `amount` bytes at the full rate
        Read,
        Write,
        ScalarAccess,
        AwaitOwnPipe,
        AwaitAllPipes,
        Send,  // on `channel`, once the pipe's earlier work is complete
        CrossSend,
        Await,
        Publish,  // a flag store
        Observe,  // waits for the next of CoreTrace::observed
    };

    Type type = Type::Nothing;
    Pipe pipe = Pipe::S;
    Space to = Space::GM;
    isa::CrossMode crossMode = {};
    bool flipsUnits = false;
    int8_t followsFlip = -1;  // counted back from the latest unit flag that the other pipe has flipped
    int16_t channel = 0;      // or the id of a cross-core flag that is sent
    int32_t shape = 0;        // of a transfer
    int64_t amount = 0;
    const void* site = nullptr;
    const char* api = "";

    bool IsTransfer() const { return type == Type::Read || type == Type::Write; }
    bool operator==(const Action&) const = default;
};

struct CoreTrace {
    CoreId id;
    std::vector<Action> actions;
    std::vector<uint32_t> program;    // indices of actions
    std::vector<uint32_t> transfers;  // indices of Trace::transfers, one for each in the program
    std::vector<FlagStore> observed;
    std::vector<SyncChannel> channels;  // those in use, as Action::channel numbers them
    double multiplyAdds = 0;
    std::array<int64_t, SPACE_COUNT> highestByte = {};  // that is written, in each buffer
};

/// Bytes of GM that are moved together, once or many times.
struct Transfer {
    int allocation;  // numbered in the order of first use
    int64_t offset;
    GmShape shape;
    int64_t bytes = 0;
    int64_t requests = 0;
    int64_t sectorBytes = 0;  // of the sectors that it touches
    int64_t partialSectors = 0;
    uint32_t firstSample = 0;  // of Trace::samples
    uint32_t endSample = 0;

    /// With addresses from the start of its allocation.
    Region Whole() const
    {
        const auto axis = [&](int index) { return Axis{shape.counts[index], shape.strides[index]}; };
        return {{offset}, shape.runBytes, {axis(0), axis(1), axis(2)}};
    }
};

/// The unit in which L2 holds data (assumed, from the smallest documented request).
inline constexpr int64_t SECTOR_BYTES = 128;

/// The sectors of an allocation that a launch uses, each once. How they are cut into transfers makes no difference.
struct AllocationUse {
    int64_t readBytes = 0;
    int64_t usedBytes = 0;  // read or written
};

struct Trace {
    LaunchInfo launch;
    std::string kernelName;
    std::vector<CoreTrace> cores;  // by FlatIndex
    std::vector<Transfer> transfers;
    std::vector<AllocationUse> allocations;

    // L2 is followed on a sample: one sector at a random place in each stretch of GM.
    std::vector<uint32_t> samples;  // numbers of stretches
    int64_t stretchBytes = SECTOR_BYTES;
    uint32_t stretches = 0;
};

}  // namespace cubelab::timing
