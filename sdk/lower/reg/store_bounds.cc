#include "sdk/lower/reg/store_bounds.h"

namespace cubelab::sdk::vector::reg {

void StoreBounds::AddTensor(const Operand& tensor)
{
    if (tensor.tensorBytes > 0) {
        const int64_t end = RoundUp(tensor.tensorBegin + tensor.tensorBytes, BLOCK_BYTES);
        int64_t& begin = beginsByEnd_.try_emplace(end, tensor.tensorBegin).first->second;
        begin = std::min(begin, tensor.tensorBegin);
    }
}

/// Of several views of the same bytes, the one that reaches furthest counts.
StoreBounds::Walk StoreBounds::Start(const void* site, int64_t address) const
{
    for (auto tensor = beginsByEnd_.rbegin(); tensor != beginsByEnd_.rend() && tensor->first > address; ++tensor) {
        if (tensor->second <= address) {
            return {site, tensor->second, tensor->first, address};
        }
    }
    return {site};
}

void StoreBounds::Check(const Call& call, const isa::RegisterStep& store)
{
    const void* site = call.Site().returnAddress;
    const int64_t address = store.to.address;
    auto walk = std::ranges::find(walks_, site, &Walk::site);
    if (walk == walks_.end()) {
        walk = walks_.insert(walks_.end(), Start(site, address));
    } else if (walk->end == 0) {
        return;
    }
    const int64_t stride = address - std::exchange(walk->last, address);
    if (walk->begin <= address && address < walk->end) {
        walk->stride = stride;
    } else if (stride != walk->stride || stride < 0) {
        // A jump, as when one function serves several tensors.
        *walk = Start(site, address);
    }
    if (walk->end != 0 && address + store.to.Span(store.lanes) > walk->end) {
        Report(call, *walk, store);
    }
}

void StoreBounds::Report(const Call& call, const Walk& walk, const isa::RegisterStep& store) const
{
    const int64_t begin = store.to.address;
    const int64_t end = begin + store.to.Span(store.lanes);
    const bool reachesTensor = std::ranges::any_of(beginsByEnd_, [&](const auto& other) {
        return other.second >= walk.end && other.second < end && other.first > begin;
    });
    const int64_t bytes = DivideUp(store.to.bits, 8);
    call.GetCore().Complain(
        {FindingKind::Bounds,
         fmt::format("writes elements [{}, {}) of the tensor at UB {:#x}, which has {}, and so runs into {}",
                     (begin - walk.begin) / bytes, (end - walk.begin) / bytes, walk.begin,
                     (walk.end - walk.begin) / bytes, reachesTensor ? "another tensor" : "whatever lies next"),
         {},
         "check the step of the pointer and the mask of the last store, or make the tensor larger",
         reachesTensor ? Severity::Error : Severity::Warning},
        call.Site());
}

}  // namespace cubelab::sdk::vector::reg
