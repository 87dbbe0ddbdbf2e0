// The sums in the L0C of one cube core: what has been added to each, and whether it was lost before anything read it.
#pragma once

#include <optional>
#include <vector>

#include "model/check/core_step.h"

namespace cubelab::check {

/// The operands of one Mmad.
struct Product {
    uint64_t identity = 0;  // a hash of where in GM they came from; 0 when that is not known
    int64_t loads = 0;      // into L0A and L0B, before it
};

class Accumulators {
public:
    void Multiply(const CoreStep& step, const isa::Mmad& mmad, const ByteExtent& written, Product product);
    /// For any other instruction's read of L0C.
    void Read(const CoreStep& step, const ByteExtent& bytes);
    /// Another core may have changed GM, so that the same place now holds another tile.
    void ForgetSources();

private:
    struct Sum {
        ByteExtent extent;
        int64_t m;
        int64_t n;
        int64_t pitch;
        const void* site;
        std::vector<Product> products = {};
        bool isRead = false;
    };

    /// A sum that nothing had read when part of it was overwritten.
    struct Loss {
        Sum sum;
        ByteExtent rest;  // that is left of it
        ByteExtent lost;
        int64_t offset;  // of the later sum from this one
        bool hasSamePitch;
        CallSite site;
    };

    static void Add(const CoreStep& step, Sum& sum, Product product);
    void Overwrite(const CoreStep& step, const Sum& old, const Sum& next);

    std::vector<Sum> sums_;  // no two overlap
    std::vector<Loss> losses_;
};

}  // namespace cubelab::check
