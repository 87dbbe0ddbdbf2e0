// Mistakes in the loop over K.
#include <algorithm>
#include <numeric>

#include "tools/data/compare/evidence.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

constexpr int64_t MOST_PROBES = 32;
constexpr int64_t MOST_BOUNDARIES = 2048;

/// One wrong element, with its sum up to each k.
struct Probe {
    Probe(const Evidence& evidence, const Mismatch& at) : error(at.got - at.want)
    {
        const Matrix& a = *evidence.known.a;
        const Matrix& b = *evidence.known.b;
        const int64_t depth = a.GetExtent().columns;
        allowed = evidence.Allowed(at, at.want) + evidence.Allowed(at, at.got);
        sums.resize(depth + 1);
        ReadValues(a, a.IndexOf(at.batch, at.row, 0), depth, sums.data() + 1);
        for (int64_t k = 0; k < depth; ++k) {
            sums[k + 1] = sums[k] + sums[k + 1] * ValueAt(b, b.IndexOf(at.batch, k, at.column));
        }
    }

    double error;
    double allowed;
    std::vector<double> sums;
};

/// The products from `first` to `end` were added `extra` more times than they should be. If `alone`, no others were.
struct Block {
    int64_t first;
    int64_t end;
    int extra;
    bool alone = false;

    /// How far from explaining the probes, which is infinite if it leaves one unexplained.
    double Misfit(const std::vector<Probe>& probes) const
    {
        double total = 0;
        for (const Probe& probe : probes) {
            const double block = probe.sums[end] - probe.sums[first];
            const double left = std::abs(probe.error - (alone ? block - probe.sums.back() : extra * block));
            if (!(left <= probe.allowed)) {
                return INFINITY;
            }
            total += left;
        }
        return total;
    }
};

std::string Describe(const Block& block, int64_t depth)
{
    const auto span = [](int64_t first, int64_t end) { return fmt::format("k = {} to {}", first, end - 1); };
    if (block.extra > 0) {
        return fmt::format("the K block {} was added twice", span(block.first, block.end));
    }
    if (block.alone) {
        return fmt::format("the result equals the K block {} alone", span(block.first, block.end));
    }
    if (block.first == 0 && block.end * 2 >= depth) {
        return fmt::format(
            "the result equals the last K block alone, {}, as when the accumulator is cleared at every K step",
            span(block.end, depth));
    }
    return fmt::format("the {} {} was lost", block.end == depth ? "tail of K," : "K block",
                       span(block.first, block.end) + (block.end == depth ? "," : ""));
}

}  // namespace

std::optional<Cause> WrongBlockOfK(const Evidence& evidence)
{
    // Among so many blocks, one fits a few elements by chance.
    if (evidence.known.a == nullptr || evidence.wrong < 4) {
        return std::nullopt;
    }
    std::vector<Probe> probes;
    for (size_t i = 0; i < evidence.samples.size(); i += DivideUp(std::ssize(evidence.samples), MOST_PROBES)) {
        probes.emplace_back(evidence, evidence.samples[i]);
    }
    const int64_t depth = evidence.known.a->GetExtent().columns;
    int64_t step = 1;
    while (depth / step > MOST_BOUNDARIES) {
        step *= 2;
    }
    Block best{};
    double least = INFINITY;
    for (int64_t first = 0; first < depth; first += step) {
        for (int64_t end = first + step; end < depth + step; end += step) {
            const int64_t last = std::min(end, depth);
            for (const Block& block : {Block{first, last, -1}, Block{first, last, 1}, Block{first, last, 0, true}}) {
                const bool repeats = block.alone && (first == 0 || last == depth);
                if (const double misfit = block.Misfit(probes); misfit < least && !repeats) {
                    least = misfit;
                    best = block;
                }
            }
        }
    }
    // Errors that are barely above the tolerance fit any small block.
    const double unexplained = std::accumulate(
        probes.begin(), probes.end(), 0.0, [](double sum, const Probe& probe) { return sum + std::abs(probe.error); });
    return least < unexplained / 4 ? std::optional(Cause{"k_block", Describe(best, depth)}) : std::nullopt;
}

/// With random operands, a sum of a share s of the terms has s of the whole sum's variance, and as much covariance.
std::optional<Cause> LooksLikePartialSum(const Evidence& evidence)
{
    double wantSquares = 0;
    double products = 0;
    double errorSquares = 0;
    const bool finite = evidence.EveryWrong([&](const Mismatch& at) {
        wantSquares += at.want * at.want;
        products += (at.got - at.want) * at.want;
        errorSquares += (at.got - at.want) * (at.got - at.want);
        return std::isfinite(errorSquares + wantSquares);
    });
    const double share = errorSquares / wantSquares;
    const double slope = products / wantSquares;
    const double doubt = std::sqrt(std::abs(share - slope * slope) / evidence.wrong);
    if (evidence.known.a != nullptr || !finite ||
        !(share < 1 - 2 * doubt && share > 8 * doubt && std::abs(std::abs(slope) - share) < 4 * doubt)) {
        return std::nullopt;
    }
    return Cause{
        "k_block",
        fmt::format("it looks as if about {:.0f}% of K was {}; with A and B, the K block can be found", 100 * share,
                    slope > 0      ? "added twice"
                    : share > 0.45 ? "lost, as when the result is the last K block alone"
                                   : "lost")};
}

}  // namespace cubelab::data
