#include "model/check/accumulators.h"

#include <fmt/format.h>

namespace cubelab::check {
namespace {

/// Of one sum. Later ones are compared with these, and not kept.
constexpr size_t MOST_PRODUCTS = 256;

constexpr int64_t SUM_BYTES = 4;

}  // namespace

/// A kernel may add one product twice on purpose, but then has no reason to load it again.
void Accumulators::Add(const CoreStep& step, Sum& sum, Product product)
{
    if (product.identity == 0) {
        return;
    }
    const auto same = std::ranges::find(sum.products, product.identity, &Product::identity);
    if (same == sum.products.end()) {
        if (sum.products.size() < MOST_PRODUCTS) {
            sum.products.push_back(product);
        }
    } else if (same->loads != product.loads) {
        step.Note("product added twice", nullptr, [&] {
            return Finding{FindingKind::Layout,
                           fmt::format("adds the same tiles of A and B to the sum at L0C {:#x} twice: its steps {} and "
                                       "{} along K were loaded from the same places in GM",
                                       sum.extent.begin, same - sum.products.begin(), sum.products.size()),
                           {},
                           "check the offset along K of each step's copies and loads, those of a prefetch too",
                           Severity::Warning};
        });
    }
}

void Accumulators::Overwrite(const CoreStep& step, const Sum& old, const Sum& next)
{
    if (old.extent == next.extent && old.site == next.site && old.products.size() == 1 && next.products.size() == 1 &&
        old.products[0].identity != next.products[0].identity) {
        step.Note("sum started again", nullptr, [&] {
            return Finding{FindingKind::Layout,
                           fmt::format("starts the sum at L0C {:#x} again, and so loses its earlier product, which "
                                       "nothing has read",
                                       old.extent.begin),
                           {},
                           "pass cmatrixInitVal = true only for the first step along K",
                           Severity::Warning};
        });
    } else if (!old.extent.Covers(next.extent) && !next.extent.Covers(old.extent)) {
        const ByteExtent lost = CommonSpan(old.extent, next.extent);
        const ByteExtent rest = ByteExtent::Dense(lost.begin > old.extent.begin ? old.extent.begin : lost.end,
                                                  old.extent.end - old.extent.begin - (lost.end - lost.begin));
        losses_.emplace_back(old, rest, lost, next.extent.begin - old.extent.begin, old.pitch == next.pitch,
                             step.instruction.site);
    }
}

void Accumulators::Multiply(const CoreStep& step, const isa::Mmad& mmad, const ByteExtent& written, Product product)
{
    if (mmad.start == isa::Mmad::Start::Keep) {
        if (const auto sum = std::ranges::find(sums_, written, &Sum::extent); sum != sums_.end()) {
            Add(step, *sum, product);
        }
        return;
    }
    Sum next = {written, mmad.m, mmad.n, mmad.CColumnStride(), step.instruction.site.returnAddress};
    Add(step, next, product);
    std::erase_if(losses_, [&](const Loss& loss) { return Overlap(loss.rest, written); });
    std::erase_if(sums_, [&](const Sum& old) {
        const bool overlaps = Overlap(old.extent, written);
        if (overlaps && !old.isRead) {
            Overwrite(step, old, next);
        }
        return overlaps;
    });
    sums_.push_back(std::move(next));
}

void Accumulators::Read(const CoreStep& step, const ByteExtent& bytes)
{
    for (Sum& sum : sums_) {
        sum.isRead = sum.isRead || Overlap(sum.extent, bytes);
    }
    const auto* fix = step.As<isa::Fixpipe>();
    for (const Loss& loss : losses_) {
        const Sum& sum = loss.sum;
        // A last tile may be moved back by whole columns, and compute some of them again.
        const bool isOneMatrix = fix != nullptr && loss.hasSamePitch && fix->fromColumnStride == sum.pitch &&
                                 loss.offset % sum.pitch == 0 && !sum.extent.Covers(bytes);
        if (isOneMatrix || !Overlap(loss.rest, bytes) || !Overlap(loss.lost, bytes)) {
            continue;
        }
        step.isExplained = true;
        step.tally.Note({"sum overwritten", loss.site.returnAddress, sum.site}, step.coreIndex, [&] {
            const int64_t values = (sum.extent.end - sum.extent.begin) / SUM_BYTES;
            return step.Completed(
                {FindingKind::Layout,
                 fmt::format(
                     "overwrites {} of the {} values of a result that nothing has read yet: it starts {} values "
                     "from that one",
                     (loss.lost.end - loss.lost.begin) / SUM_BYTES, values, std::abs(loss.offset) / SUM_BYTES),
                 {{sum.site, fmt::format("Mmad wrote that result at L0C {:#x}, with m = {} and n = {}",
                                         sum.extent.begin, sum.m, sum.n)},
                  {step.instruction.site.returnAddress,
                   fmt::format("{} reads it afterwards", step.instruction.site.api)}},
                 fmt::format("keep the results {} values apart. Mmad has no pitch for its result, so one tile can be "
                             "split along N, but not along M",
                             values)},
                loss.site);
        });
    }
}

void Accumulators::ForgetSources()
{
    for (Sum& sum : sums_) {
        sum.products.clear();
    }
}

}  // namespace cubelab::check
