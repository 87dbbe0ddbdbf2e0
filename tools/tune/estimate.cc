#include "tools/tune/estimate.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "model/timing/trace.h"

namespace cubelab::tune {
namespace {

using Blaze::Tiling::Padding;

/// Two things that overlap never do so perfectly, which also breaks ties in favour of less work.
double Overlapped(double first, double second) { return std::max(first, second) + std::min(first, second) / 16; }

}  // namespace

Estimator::Estimator(const gemm::Plan& plan, timing::L2State l2)
    : problem_(plan.ForTiling()),
      chip_(*plan.chip),
      constants_(FittedTiming(*chip_.arch)),
      isMixed_(plan.IsFused() || plan.problem.WidensB()),
      cyclesPerFractal_(problem_.a.bits == 32 && !plan.config.hf32 ? C0(DType::Fp32) / constants_.fp32DepthPerCycle
                                                                   : 1),
      operandBytes_(static_cast<double>(plan.problem.FormatOf(gemm::Input::A)->Bytes() +
                                        plan.problem.FormatOf(gemm::Input::B)->Bytes())),
      missShare_(l2 == timing::L2State::Warm && operandBytes_ < constants_.l2UsableShare * chip_.l2Mebibytes * MIB ? 0
                                                                                                                   : 1),
      l2Rate_(constants_.L2BytesPerCycle(chip_)),
      hbmRate_(constants_.HbmBytesPerCycle(chip_))
{
    // Groups along M or K share that axis among them.
    if (plan.problem.groupAxis != gemm::GroupAxis::None) {
        int64_t& shared = plan.problem.groupAxis == gemm::GroupAxis::M ? problem_.m : problem_.k;
        shared = DivideUp(shared, problem_.batch);
    }
}

double Estimator::ReadCycles(const Piece& piece, int64_t depth, double slowShare) const
{
    const auto bytes = static_cast<double>(piece.matrix.Bytes(piece.side * depth));
    double requests = bytes / constants_.largestRequestBytes;
    if (!piece.matrix.IsFractal()) {
        const int64_t line = piece.matrix.Bytes(piece.isDepthInner ? depth : piece.side);
        const int64_t step = piece.matrix.Bytes(piece.isDepthInner ? depth : piece.tileSide);
        const int64_t whole = piece.matrix.Bytes(piece.isDepthInner ? problem_.k : piece.wholeSide);
        const int64_t pitch = piece.padding == Padding::None ? whole : piece.padding == Padding::Tiles ? step : 0;
        const auto alignmentOf = [](int64_t apart) { return std::exp2(std::countr_zero<uint64_t>(apart)); };
        const double ofStarts = std::max<double>(alignmentOf(step < whole ? step : 0), timing::SECTOR_BYTES);
        const double request = std::clamp(std::min(alignmentOf(pitch), ofStarts), constants_.smallestRequestBytes,
                                          constants_.largestRequestBytes);
        // Tiles start at every multiple of this within a request, and the later ones reach into one more.
        const auto apart = static_cast<double>(std::gcd(step < whole ? step : 0, static_cast<int64_t>(request)));
        const double perLine = (std::ceil(static_cast<double>(line) / apart) - 1) * apart / request + 1;
        requests = bytes / static_cast<double>(line) * perLine;
    }
    requests += problem_.microScales ? static_cast<double>(piece.isDepthInner ? piece.side : depth / 32) : 0;
    const double missRate = piece.matrix.IsFractal() ? constants_.missBytesPerCycle : constants_.toNzMissBytesPerCycle;
    const double hit = std::max(requests * constants_.hitRequestCycles, bytes / constants_.hitBytesPerCycle);
    const double miss = std::max({hit, requests * constants_.missRequestCycles, bytes / missRate});
    return constants_.gmSetupCycles * (problem_.microScales ? 2 : 1) + hit + missShare_ * slowShare * (miss - hit);
}

double Estimator::TileCycles(const gemm::GemmConfig& config, int64_t m, int64_t n, double depth, double rounds) const
{
    const int64_t k = std::min<int64_t>(config.l1.k, RoundUp(static_cast<int64_t>(depth) + 1, FRACTAL_ROWS));
    const auto slowShare = [&](int64_t readers) { return std::max(1 / rounds, 1.0 / static_cast<double>(readers)); };
    const double reads = ReadCycles({problem_.a, m, problem_.m, config.l1.m, config.padA, !problem_.a.IsTransposed()},
                                    k, slowShare(DivideUp(problem_.n, config.l1.n))) +
                         ReadCycles({problem_.b, n, problem_.n, config.l1.n, config.padB, problem_.b.IsTransposed()}, k,
                                    slowShare(DivideUp(problem_.m, config.l1.m)));
    const auto mmads = static_cast<double>(DivideUp(k, config.l0.k));
    const auto rows = static_cast<double>(DivideUp(m, FRACTAL_ROWS));
    const auto columns = static_cast<double>(DivideUp(n, FRACTAL_ROWS));
    const double fractals = static_cast<double>(k) / static_cast<double>(problem_.a.C0());
    const double cube = rows * columns * fractals * cyclesPerFractal_ + mmads * constants_.mmadSetupCycles;
    const double feed =
        FRACTAL_BYTES * fractals * (rows / constants_.l0aBytesPerCycle + columns / constants_.l0bBytesPerCycle);
    // With two buffers, a round trip through both pipes takes at most two steps.
    const double inner = std::max(
        {cube, feed, (cube + feed + mmads * (constants_.mmadLatencyCycles + constants_.moveLatencyCycles)) / 2});
    const double step = std::max(Overlapped(inner, reads), (inner + reads + constants_.gmLatencyCycles) / 2);
    const auto stored = static_cast<double>(config.schedule.splitK > 1 ? 4 * m * n : problem_.c.Bytes(m * n));
    const double ragged =
        problem_.c.Bytes(problem_.n | config.l1.n) % 128 != 0 ? 2 * constants_.partialWriteCycles * m : 0;
    return step * depth / static_cast<double>(k) + stored / constants_.writeBytesPerCycle + ragged +
           std::min(inner, reads) / rounds;
}

/// Padding comes before the product, and adding up the parts of K after it.
double Estimator::VectorCycles(const gemm::GemmConfig& config, double parts) const
{
    const auto bytesOf = [&](Padding padding, Blaze::Tiling::Matrix matrix, int64_t side) {
        return padding == Padding::None ? 0 : static_cast<double>(problem_.batch * matrix.Bytes(side * problem_.k));
    };
    const double padded = bytesOf(config.padA, problem_.a, problem_.m) + bytesOf(config.padB, problem_.b, problem_.n);
    const double summed = parts > 1 ? 4 * parts * static_cast<double>(problem_.batch * problem_.m * problem_.n) : 0;
    return std::max(missShare_ * padded / hbmRate_, 2 * padded / l2Rate_) + summed / l2Rate_;
}

double Estimator::Microseconds(const gemm::GemmConfig& config) const
{
    const int64_t down = std::max<int64_t>(DivideUp(problem_.m, config.l1.m), 1);
    const int64_t across = std::max<int64_t>(DivideUp(problem_.n, config.l1.n), 1);
    const int64_t steps = std::max<int64_t>(DivideUp(problem_.k, config.l1.k), 1);
    const auto parts = static_cast<double>(std::min<int64_t>(config.schedule.splitK, steps));
    const double tiles = static_cast<double>(problem_.batch * down * across) * parts;
    const double rounds = std::max(std::ceil(tiles / config.cores), 1.0);
    const double depth =
        std::min(static_cast<double>(problem_.k), std::ceil(static_cast<double>(steps) / parts) * config.l1.k);

    // The busiest core has a full tile, and for the rest its share of the small ones at the edges.
    const auto cyclesOf = [&](int64_t m, int64_t n) {
        return TileCycles(config, std::max<int64_t>(m, 1), std::max<int64_t>(n, 1), depth, rounds);
    };
    const double full =
        cyclesOf(std::min<int64_t>(config.l1.m, problem_.m), std::min<int64_t>(config.l1.n, problem_.n));
    const double filled = static_cast<double>(problem_.m * problem_.n) /
                          static_cast<double>(std::min(down * config.l1.m, down > 1 ? INT64_MAX : problem_.m + 1) *
                                              std::min(across * config.l1.n, across > 1 ? INT64_MAX : problem_.n + 1));
    const double busiest =
        full * (config.schedule.streamK ? tiles / config.cores : 1 + (rounds - 1) * (1 + filled) / 2);

    const auto read = static_cast<double>(problem_.batch * (problem_.a.Bytes(problem_.m * problem_.k) * across +
                                                            problem_.b.Bytes(problem_.n * problem_.k) * down));
    const bool pads = config.padA != Padding::None || config.padB != Padding::None;
    const double shared = std::max(read / l2Rate_, pads ? 0 : missShare_ * operandBytes_ / hbmRate_);
    const bool isMixed = isMixed_ || pads || config.schedule.splitK > 1 || config.schedule.streamK;
    return constants_.launchMicroseconds + (isMixed ? constants_.vectorStartMicroseconds : 0) +
           (Overlapped(busiest, shared) + VectorCycles(config, parts)) / chip_.megahertz;
}

}  // namespace cubelab::tune
