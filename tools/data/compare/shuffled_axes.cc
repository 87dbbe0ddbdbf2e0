#include "tools/data/compare/shuffled_axes.h"

#include <fmt/format.h>

#include <algorithm>

namespace cubelab::data {
namespace {

using Axes = std::array<int, 4>;
constexpr Axes IN_ORDER = {0, 1, 2, 3};

int64_t Reordered(int64_t offset, const std::array<int64_t, 4>& sizes, const Axes& from, const Axes& to)
{
    std::array<int64_t, 4> at{};
    for (auto axis = from.rbegin(); axis != from.rend(); ++axis) {
        at[*axis] = offset % sizes[*axis];
        offset /= sizes[*axis];
    }
    // What is left lies beyond the matrix, and stays there.
    for (const int axis : to) {
        offset = offset * sizes[axis] + at[axis];
    }
    return offset;
}

}  // namespace

int64_t ShuffledAxes::FromNz(int64_t offset) const { return Reordered(offset, sizes, IN_ORDER, axes); }

int64_t ShuffledAxes::ToNz(int64_t offset) const { return Reordered(offset, sizes, axes, IN_ORDER); }

std::vector<ShuffledAxes> ShufflesOf(const Format& nz)
{
    const std::vector<int64_t> shape = nz.DeviceShape();
    const Cause late = {"transposed", "it was packed first and transposed after; transpose first, then pack"};
    const Extent padded = nz.Padded();
    std::vector<ShuffledAxes> shuffles;
    for (const int64_t width : {padded.columns, padded.rows, shape[3]}) {
        shuffles.push_back({late, {1, 1, padded.rows * padded.columns / width, width}, {0, 1, 3, 2}});
    }
    constexpr std::string_view NAMES[] = {"C/C0", "R/16", "16", "C0"};
    for (Axes axes = IN_ORDER; std::ranges::next_permutation(axes).found;) {
        const bool transposed = axes == Axes{3, 2, 1, 0} || axes == Axes{0, 1, 3, 2} || axes == Axes{1, 0, 3, 2};
        const Cause other = {
            "layout", fmt::format("its axes are in the order ({}, {}, {}, {}), where NZ has (C/C0, R/16, 16, C0)",
                                  NAMES[axes[0]], NAMES[axes[1]], NAMES[axes[2]], NAMES[axes[3]])};
        shuffles.push_back({transposed ? late : other, {shape[0], shape[1], shape[2], shape[3]}, axes});
    }
    return shuffles;
}

}  // namespace cubelab::data
