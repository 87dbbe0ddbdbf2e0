#include "tools/data/compare/evidence.h"

#include <algorithm>

#include "tools/data/element_type.h"

namespace cubelab::data {
namespace {

constexpr int64_t MOST_TRIED = 1 << 20;

/// Odd, so that it does not keep to one column.
int64_t StrideFor(int64_t count) { return count / MOST_TRIED | 1; }

}  // namespace

Mismatch Evidence::At(int64_t index) const
{
    const Extent& extent = GetExtent();
    return {index / extent.columns / extent.rows, index / extent.columns % extent.rows, index % extent.columns,
            ValueAt(got, index), ValueAt(want, index)};
}

double Evidence::Allowed(const Mismatch& at, double value) const
{
    const double allowed = tolerance.absolute + tolerance.relative * std::abs(value);
    if (!tolerance.slack) {
        return allowed;
    }
    // Without a relative part, the slack covers the rounding of the right value, but not that of a larger one.
    const double excess = tolerance.relative > 0 ? 0 : std::max(std::abs(value) - std::abs(at.want), 0.0);
    return allowed + tolerance.slack(at) + UnitRoundoff(got.Type()) * excess;
}

bool Evidence::EveryWrong(const std::function<bool(const Mismatch&)>& fits) const
{
    if (!std::ranges::all_of(samples, fits)) {
        return false;
    }
    const int64_t stride = StrideFor(wrong);
    for (int64_t index = 0, seen = 0, count = got.Count(); index < count; ++index) {
        if (IsWrong(index) && seen++ % stride == 0 && !fits(At(index))) {
            return false;
        }
    }
    return true;
}

bool Evidence::Every(const std::function<bool(const Mismatch&)>& fits) const
{
    if (!std::ranges::all_of(samples, fits)) {
        return false;
    }
    for (int64_t index = 0, count = got.Count(); index < count; index += StrideFor(count)) {
        if (!fits(At(index))) {
            return false;
        }
    }
    return true;
}

}  // namespace cubelab::data
