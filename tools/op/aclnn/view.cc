#include "tools/op/aclnn/view.h"

#include <numeric>

#include "graph/types.h"
#include "model/runtime/runtime.h"

namespace cubelab::aclnn {
namespace {

/// Of so many elements, which may be a negative number.
int64_t Bytes(const aclTensor& view, int64_t count)
{
    const int64_t bytes = ge::GetSizeInBytes(std::abs(count), static_cast<ge::DataType>(view.type));
    return count < 0 ? -bytes : bytes;
}

/// The innermost axes whose elements follow each other.
struct Run {
    size_t outerAxes;
    int64_t elements;
};

Run RunOf(const aclTensor& view)
{
    Run run = {view.shape.size(), 1};
    while (run.outerAxes > 0 &&
           (view.shape[run.outerAxes - 1] == 1 || view.strides[run.outerAxes - 1] == run.elements)) {
        run.elements *= view.shape[--run.outerAxes];
    }
    return run;
}

/// Calls copy(address in the view, offset in a contiguous copy, bytes) for each run.
template <class Copy>
void ForEachRun(const aclTensor& view, Copy copy)
{
    const int64_t count = CountOf(view);
    const Run run = RunOf(view);
    for (int64_t done = 0; done < count; done += run.elements) {
        int64_t place = 0;
        int64_t rest = done / run.elements;
        for (size_t axis = run.outerAxes; axis-- > 0; rest /= view.shape[axis]) {
            place += rest % view.shape[axis] * view.strides[axis];
        }
        if (Bytes(view, 2) == Bytes(view, 1) && (place % 2 != 0 || done % 2 != 0)) {
            sdk::Refuse(ACLNN_ERR_PARAM_INVALID, "the rows of a view of 4-bit elements must start on whole bytes");
        }
        copy(FirstElement(view) + Bytes(view, place), Bytes(view, done), Bytes(view, run.elements));
    }
}

}  // namespace

std::vector<int64_t> ContiguousStrides(const std::vector<int64_t>& shape)
{
    std::vector<int64_t> strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), int64_t{1}, std::multiplies());
    return strides;
}

int64_t CountOf(const aclTensor& view)
{
    return std::accumulate(view.shape.begin(), view.shape.end(), int64_t{1}, std::multiplies());
}

bool IsContiguous(const aclTensor& view) { return CountOf(view) == 0 || RunOf(view).outerAxes == 0; }

std::byte* FirstElement(const aclTensor& view)
{
    return static_cast<std::byte*>(view.storage) + Bytes(view, view.offset);
}

int64_t BytesOf(const aclTensor& view) { return Bytes(view, CountOf(view)); }

void CheckOnDevice(const aclTensor& view, std::string_view name)
{
    if (CountOf(view) == 0) {
        return;
    }
    const auto allocation = CurrentDevice().FindAllocation(view.storage);
    if (!allocation) {
        throw sdk::AclFailure{ACLNN_ERR_PARAM_INVALID,
                              fmt::format("the data of {}, {}, is in no live device allocation", name, view.storage),
                              FindingKind::Bounds};
    }
    int64_t first = view.offset;
    int64_t last = view.offset;
    for (size_t axis = 0; axis < view.shape.size(); ++axis) {
        (view.strides[axis] < 0 ? first : last) += (view.shape[axis] - 1) * view.strides[axis];
    }
    const auto start = static_cast<int64_t>(reinterpret_cast<uintptr_t>(view.storage) - allocation->begin);
    const int64_t begin = start + Bytes(view, first);
    const int64_t end = start + Bytes(view, last + 1);
    if (begin < 0 || end > allocation->bytes) {
        throw sdk::AclFailure{ACLNN_ERR_PARAM_INVALID,
                              fmt::format("the view {} covers bytes [{}, {}) of a device allocation of {}", name, begin,
                                          end, allocation->bytes),
                              FindingKind::Bounds};
    }
}

void NoteOnStream(const check::HostWork& work, AccessKind kind, const aclTensor& view)
{
    if (CountOf(view) == 0) {
        return;
    }
    const Run run = RunOf(view);
    std::vector<Axis> axes;
    for (size_t axis = run.outerAxes; axis-- > 0;) {
        axes.push_back({view.shape[axis], Bytes(view, view.strides[axis])});
    }
    const auto touch = check::HostTouch::Of(kind, FirstElement(view), Bytes(view, run.elements), axes);
    CurrentOrder().Begin(work, {&touch, 1});
    CurrentOrder().End();
}

void Gather(const aclTensor& view, std::byte* to, const void* site)
{
    ForEachRun(view, [&](const std::byte* run, int64_t offset, int64_t bytes) {
        CurrentDevice().HostCopy(to + offset, run, bytes, site);
    });
}

void Scatter(const std::byte* from, const aclTensor& view, const void* site)
{
    ForEachRun(view, [&](std::byte* run, int64_t offset, int64_t bytes) {
        CurrentDevice().HostCopy(run, from + offset, bytes, site);
    });
}

}  // namespace cubelab::aclnn
