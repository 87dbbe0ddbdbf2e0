// Every primitive becomes one of a few plain values. Whatever runs, checks or times a kernel reads only these.
#pragma once

#include <cstdint>
#include <variant>

#include "model/isa/call_site.h"
#include "model/isa/control.h"
#include "model/isa/cube.h"
#include "model/isa/pixels.h"
#include "model/isa/transfer.h"
#include "model/isa/vector_function.h"

namespace cubelab {

using Operation =
    std::variant<isa::Copy, isa::ToNz, isa::Fill, isa::LoadFractals, isa::LoadImage, isa::Mmad, isa::LoadPixels,
                 isa::Fixpipe, isa::VectorMap, isa::VectorReduce, isa::VectorTranspose, isa::VectorGather,
                 isa::VectorCompress, isa::VectorSort, isa::VectorFunction, isa::SetFlag, isa::WaitFlag, isa::Barrier,
                 isa::Lock, isa::Unlock, isa::CrossSet, isa::CrossWait, isa::ClearUnitFlags, isa::SetAtomic,
                 isa::ScalarAccess, isa::CacheControl>;

namespace isa {
struct GarbageRead;
struct Dependence;
}  // namespace isa

struct Instruction {
    Operation operation;
    Pipe pipe = Pipe::S;
    CallSite site;
    uint64_t sequence = 0;  // its place in the core's program order
    /// An error has been reported that accounts for whatever it computes.
    bool isExplained = false;
    isa::GarbageRead* garbageRead = nullptr;  // see scalar_garbage.h
    const isa::Dependence* dependence = nullptr;
};

}  // namespace cubelab
