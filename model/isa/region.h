// The bytes that an instruction touches, exactly: equal runs on a grid of up to three axes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "model/isa/operand.h"

namespace cubelab {

struct Axis {
    int64_t count = 1;
    int64_t stride = 0;  // bytes; may be zero or negative
};

struct Region {
    Operand start;
    int64_t runBytes = 0;
    std::array<Axis, 3> axes = {};

    bool Empty() const { return runBytes <= 0 || axes[0].count <= 0 || axes[1].count <= 0 || axes[2].count <= 0; }

    int64_t Begin() const
    {
        int64_t begin = start.address;
        for (const Axis& axis : axes) {
            begin += std::min<int64_t>(0, (axis.count - 1) * axis.stride);
        }
        return begin;
    }

    int64_t End() const
    {
        int64_t end = start.address + runBytes;
        for (const Axis& axis : axes) {
            end += std::max<int64_t>(0, (axis.count - 1) * axis.stride);
        }
        return end;
    }

    /// Calls `visit` with the address of each run.
    template <class Visit>
    void ForEachRun(Visit visit) const
    {
        for (int64_t i = 0; i < axes[2].count; ++i) {
            for (int64_t j = 0; j < axes[1].count; ++j) {
                for (int64_t k = 0; k < axes[0].count; ++k) {
                    visit(start.address + i * axes[2].stride + j * axes[1].stride + k * axes[0].stride);
                }
            }
        }
    }
};

/// An axis along which a source and a destination advance together.
struct PairedAxis {
    int64_t count = 1;
    int64_t fromStride = 0;
    int64_t toStride = 0;

    Axis From() const { return {count, fromStride}; }
    Axis To() const { return {count, toStride}; }
};

}  // namespace cubelab
