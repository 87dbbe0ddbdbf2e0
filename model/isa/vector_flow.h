// Which source elements of a vector instruction feed which destination elements, so that a checker can follow garbage.
// Kernels compute on whole repeats and store only the part that they mean, so to read garbage is no fault yet.
//
// To use it, keep a VectorFlow for each vector core, and give `Follow` each instruction that the core executes, with
// the marks of that core's UB. It returns false for other instructions, and leaves those to the caller.
//
// It sees no values. Where a value chooses the source (Select, Gather, a mask from a comparison), the result is marked
// only if that value is, or if every source that it could choose is. The same goes for a byte of several lanes.
#pragma once

#include <vector>

#include "model/isa/footprint.h"

namespace cubelab::isa {

/// Which bytes of one UB hold garbage.
class Marks {
public:
    virtual ~Marks() = default;
    virtual bool HasAny(int64_t begin, int64_t end) const = 0;
    virtual void Set(int64_t begin, int64_t end, bool isMarked) = 0;
};

class VectorFlow {
public:
    bool Follow(const Operation& operation, const Footprint& footprint, Marks& ub);

private:
    std::vector<uint8_t> registers_;
};

}  // namespace cubelab::isa
