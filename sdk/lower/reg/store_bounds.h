// A store of a register takes a bare pointer, which has lost the size of its tensor. So the tensors whose addresses the
// kernel has taken are kept, and the stores of one call are held to the tensor in which they began.
#pragma once

#include <map>
#include <vector>

#include "model/isa/vector_function.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk::vector::reg {

class StoreBounds {
public:
    void AddTensor(const Operand& tensor);
    void Check(const Call& call, const isa::RegisterStep& store);
    void EndFunction() { walks_.clear(); }

private:
    /// The stores of one call. Both bounds are 0 when they began in no known tensor.
    struct Walk {
        const void* site;
        int64_t begin = 0;
        int64_t end = 0;
        int64_t last = 0;
        int64_t stride = 0;
    };

    Walk Start(const void* site, int64_t address) const;
    void Report(const Call& call, const Walk& walk, const isa::RegisterStep& store) const;

    std::map<int64_t, int64_t> beginsByEnd_;  // the slices of a tensor share its end
    std::vector<Walk> walks_;
};

/// For GetPhyAddr.
void NoteAddressTaken(const Call& call, const Operand& tensor);

}  // namespace cubelab::sdk::vector::reg
