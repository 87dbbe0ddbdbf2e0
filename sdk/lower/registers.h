// What a kernel sets now for later calls. Lowering copies it into each instruction that it affects, so the model
// has no hidden state. Every block starts with these defaults.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "model/isa/call_site.h"
#include "model/isa/control.h"
#include "model/isa/pixels.h"
#include "model/isa/vector_lanes.h"
#include "sdk/types/shape_info.h"

namespace AscendC {
class TPipe;
}

namespace cubelab::sdk {

namespace vector::reg {
struct Recorder;
}

struct SubPool;
struct Ledger;

struct FeatureMap {
    int64_t height = 0;
    int64_t width = 0;
    std::array<uint8_t, 4> pads = {};  // left, right, top, bottom
};

struct LoadRepeat {
    int64_t stride = 0;
    int64_t times = 1;
    bool alongColumns = false;
    int64_t dstStride = 0;
};

/// The two loops around each copy between GM and UB, the inner one first.
using CopyLoops = std::array<PairedAxis, 2>;

/// What SetAippFunctions gives to LoadImageToLocal.
struct Picture {
    Operand from;
    Operand chroma;
    DType result;
    bool hasOneRow;
    isa::PixelRecipe recipe;
};

struct NdMatrices {
    int64_t count = 1;
    int64_t fromStrideBytes = 0;
    int64_t toStride = 0;
    bool isSet = false;  // otherwise the card has what an earlier kernel left
};

struct PlacedVariable {
    const void* declaration;
    int64_t begin;
    int64_t end;
};

/// How the mask register came to be as it is, for the report of a call that did not expect that.
struct MaskHistory {
    const char* countedBy = nullptr;  // the call that left `count` in it
    uint64_t count = 0;
    const char* countingEndedBy = nullptr;  // a call with a count of its own, in the program's counter mode
};

/// What the results for the scalar unit came from.
struct ResultHistory {
    DType extremeType = DType::Fp32;
    bool extremeIsOfPackedRepeats = true;
    bool mergeWasSuspended = true;
};

/// What only the intrinsics and the C API keep.
struct IntrinsicRegisters {
    std::optional<CallSite> caller;  // of the intrinsic that is being lowered
    bool multipliesAlongN = false;   // which changes no value
    uint64_t fixpipeConfig = 0;
    uint64_t signalAddress = 0;
    int32_t fixpipeRowStride = 0;
    int32_t loadSourceStride = 0;
    std::array<uint64_t, 5> nestedStrides = {};
    uint64_t nestedPadCounts = 0;
    uint64_t nestedPadValue = 0;
    std::array<std::array<int32_t, 8>, 8> addressLists = {};
};

/// A padding register has 32 bits, of which an instruction takes as many as its elements have.
constexpr isa::Pattern RepeatLowBits(uint64_t value, int bits)
{
    const uint64_t mask = bits >= 64 ? UINT64_MAX : (uint64_t{1} << bits) - 1;
    return (value & mask) * (UINT64_MAX / mask);
}

struct Registers {
    IntrinsicRegisters intrinsics;
    uint16_t libraryCall = 0;  // the SiteMark of the user's call into our headers that is running

    isa::Atomic atomic;
    // The runtime leaves infinities and NaN as they are unless it is told otherwise (assumed).
    bool saturateFloats = false;
    std::optional<std::pair<int64_t, uint64_t>> lastGlobalFill;  // where in UB it put which pattern
    std::optional<isa::Pattern> copyPadValue;
    uint64_t nzConfig = 0;
    CopyLoops loopsIn, loopsOut;
    uint32_t ndCacheEpoch = 1;  // NdDmaDci starts the next
    std::optional<Picture> picture;
    bool hasMatmulServer = false;  // a vector core whose cube core serves its requests
    bool hasMatmul = false;        // which stands in for the system, and so may use its event ids
    int32_t matmulFlags = 0;       // the vendor's Matmul holds the cross-core flags below this id

    std::array<FeatureMap, 2> featureMaps;
    isa::Pattern loadPadValue = 0;
    int64_t loadBoundary = 0;
    LoadRepeat loadRepeat;

    bool hf32 = false;
    bool hf32TiesToEven = true;

    uint64_t quantScalar = 0;
    std::optional<Operand> quantTable;
    NdMatrices ndMatrices;

    isa::LaneMask vectorMask = isa::ALL_LANES;
    bool vectorMaskCounts = false;  // its low word is then the number of elements
    MaskHistory maskHistory;
    bool saturatesGlobally = true;  // otherwise each cast of a register says whether it does
    std::shared_ptr<vector::reg::Recorder> recorder;
    std::shared_ptr<std::vector<std::byte>> highLevelRegisters;
    std::optional<uint16_t> dequantScale;                            // a half
    std::variant<std::monostate, uint64_t, Operand> requantisation;  // a word, or a table of 16 in UB
    std::optional<isa::LaneMask> compareMask;
    std::array<std::optional<uint64_t>, 4> vectorResults;  // indexed by vector::Result
    ResultHistory resultHistory;

    std::array<std::optional<Pipe>, isa::MUTEX_IDS> mutexHolders;
    uint32_t allocatedMutexes = 0;
    AscendC::TPipe* pipe = nullptr;
    uint32_t pipeGenerations = 0;
    std::shared_ptr<Ledger> ledger;
    bool fillsL1 = false;  // a vector core that has a TSCM queue
    uint8_t* systemWorkspace = nullptr;
    std::vector<SubPool*> subPools;  // that are alive, and have memory
    std::vector<PlacedVariable> blockLocals;
    using ShapeKey = std::array<uint32_t, 3 + 2 * AscendC::ShapeInfo::MAX_DIMENSIONS>;
    std::map<ShapeKey, uint32_t> shapeNumbers;
    std::vector<AscendC::ShapeInfo> shapes;
    uint64_t inertControlBits = 0;              // those of CTRL that are only read back
    std::pair<uint16_t, uint16_t> storeAtomic;  // its type and its operation
    std::array<std::vector<PlacedVariable>, SPACE_COUNT> variables;
};

}  // namespace cubelab::sdk
