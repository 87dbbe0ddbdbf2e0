#include "sdk/lower/self_overlap.h"

#include <boost/container/static_vector.hpp>
#include <span>

namespace cubelab::sdk {
namespace {

/// Whether steps along `axes`, the largest first, bring a run that is `offset` from the first one onto it. `reach` is
/// the span of all their runs.
bool Meets(std::span<const Axis> axes, int64_t reach, int64_t offset, bool hasMoved)
{
    if (axes.empty()) {
        return hasMoved && std::abs(offset) < reach;
    }
    const auto [count, stride] = axes.front();
    const int64_t inner = reach - (count - 1) * stride;
    // Two runs can change places, so the first step may be taken forwards.
    const int64_t first = hasMoved ? std::max(1 - count, (-inner - offset) / stride) : 0;
    const int64_t last = std::min(count - 1, (inner - offset) / stride);
    for (int64_t step = first; step <= last; ++step) {
        if (Meets(axes.subspan(1), inner, offset + step * stride, hasMoved || step != 0)) {
            return true;
        }
    }
    return false;
}

}  // namespace

bool OverlapsItself(int64_t runBytes, std::initializer_list<PairedAxis> loops)
{
    boost::container::static_vector<Axis, 5> axes;
    for (const PairedAxis& loop : loops) {
        if (loop.count > 1 && (loop.toStride != 0 || loop.fromStride != 0)) {
            if (std::abs(loop.toStride) < runBytes) {
                return true;
            }
            axes.push_back({loop.count, std::abs(loop.toStride)});
        }
    }
    if (axes.size() <= 1 || runBytes <= 0) {
        return false;
    }
    std::ranges::sort(axes, std::greater(), &Axis::stride);
    int64_t reach = runBytes;
    bool isNested = true;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
        isNested &= axis->stride >= reach;
        reach += (axis->count - 1) * axis->stride;
    }
    return !isNested && Meets({axes.data(), axes.size()}, reach, 0, false);
}

}  // namespace cubelab::sdk
