// Casts and arithmetic of which each works on the result of the one before. Not for kernels to include.
#pragma once

#include <vector>

#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {

class Chain {
public:
    /// A part of the call's work, with the second sources of the arithmetic.
    struct Block {
        Matrix to;
        Matrix from;
        std::array<Source, 2> with;
    };

    struct Link {
        DType from;
        DType to;
        std::optional<isa::VectorRow> row;  // a cast has none
        int with = 0;
        isa::Conversion conversion = {};
    };

    explicit Chain(DType from) : type_(from) {}

    /// Does nothing where the type stays.
    Chain& Cast(DType to, isa::Conversion conversion = {})
    {
        if (to != type_) {
            links_.push_back({std::exchange(type_, to), to, std::nullopt, 0, conversion});
        }
        return *this;
    }

    Chain& Then(isa::VectorRow row, int with)
    {
        links_.push_back({type_, type_, row, with});
        return *this;
    }

    // Each of these goes through the source in order, so a result that is no wider may replace it.

    /// A cast that narrows a float saturates.
    void RunInRegisters(const Sequence& call, std::span<const Block> blocks) const;
    /// A piece at a time. `leastBytes` is what the card needs.
    void RunInWorkBuffer(const Sequence& call, std::span<const Block> blocks, const WorkBuffer& given,
                         int64_t leastBytes) const;
    /// For links that all give the destination's type.
    void RunInDestination(const Sequence& call, std::span<const Block> blocks) const;

private:
    DType type_;
    std::vector<Link> links_;
};

}  // namespace cubelab::sdk::high_level
