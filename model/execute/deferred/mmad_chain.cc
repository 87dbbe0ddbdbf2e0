#include "model/execute/deferred/mmad_chain.h"

#include <cstring>

namespace cubelab {
namespace {

constexpr int64_t MOST_DEPTH = 65535;
constexpr size_t MOST_KEPT_FRACTALS = 256 * KIB / FRACTAL_BYTES;  // so that they stay in the host's L2 cache

int64_t OtherFractals(int64_t rows, const simd::PlainRows& plain) { return DivideUp(rows - plain.count, FRACTAL_ROWS); }

bool Continues(const simd::PlainRows& next, const simd::PlainRows& plain, DType type, int64_t depth)
{
    const int64_t distance = plain.depthIsContiguous ? BytesOf(type, depth) : depth * plain.pitch;
    return next.count == plain.count &&
           (plain.count == 0 || (next.pitch == plain.pitch && next.depthIsContiguous == plain.depthIsContiguous &&
                                 next.origin == plain.origin + distance));
}

}  // namespace

MmadChain::Link::Link(const isa::Mmad& mmad, const MemoryView& memory, Windows& l0a, Windows& l0b)
    : mmad(mmad), l0a(l0a), l0b(l0b), job(JobOf(mmad, memory))
{
    if (mmad.k % C0(job.input) != 0 || job.input == DType::Int4) {
        return;
    }
    const int64_t blocks = mmad.DepthFractals();
    job.plainA = l0a.FindPlainRows(mmad.a, job.m, job.aRowStride, blocks, job.aDepthStride);
    job.plainA = job.plainA.depthIsContiguous ? job.plainA : simd::PlainRows{};
    job.plainB = l0b.FindPlainRows(mmad.b, RoundUp(job.n, FRACTAL_ROWS), FRACTAL_BYTES, blocks, job.bDepthStride);
}

MmadChain::MmadChain(const Link& first)
    : job_(first.job),
      cBegin_(first.mmad.c.address),
      cEnd_(cBegin_ + first.mmad.ColumnFractals() * job_.cColumnStride),
      maySaturate_(simd::MaySaturate(job_))
{
    if (job_.start == simd::Accumulator::Bias) {
        bias_.assign(job_.bias, job_.bias + first.mmad.ColumnFractals() * L0C_ROW_BYTES);
    }
    KeepOtherRows(first);
}

bool MmadChain::Extend(const Link& link)
{
    const simd::MultiplyJob& next = link.job;
    const bool isSameTile = next.c == job_.c && next.m == job_.m && next.n == job_.n && next.input == job_.input &&
                            next.rounding == job_.rounding && next.start == simd::Accumulator::Keep;
    const bool hasRoom = job_.k + next.k <= MOST_DEPTH && a_.size() + b_.size() < MOST_KEPT_FRACTALS;
    if (!isSameTile || !hasRoom || maySaturate_ || job_.k % C0(job_.input) != 0 ||
        !Continues(next.plainA, job_.plainA, job_.input, job_.k) ||
        !Continues(next.plainB, job_.plainB, job_.input, job_.k)) {
        return false;
    }
    job_.k += next.k;
    KeepOtherRows(link);
    return true;
}

void MmadChain::KeepOtherRows(const Link& link)
{
    const auto keep = [](std::vector<Fractal>& kept, Windows& buffer, int64_t address, int64_t bytes) {
        kept.reserve(MOST_KEPT_FRACTALS);
        buffer.Read(kept.emplace_back().bytes, address, bytes);
    };
    const isa::Mmad& mmad = link.mmad;
    const int64_t aFractals = DivideUp(mmad.m, FRACTAL_ROWS);
    const int64_t aPlain = DivideUp(job_.plainA.count, FRACTAL_ROWS);
    for (int64_t block = 0, blocks = mmad.DepthFractals(); block < blocks; ++block) {
        for (int64_t row = aPlain; row < aFractals; ++row) {
            keep(a_, link.l0a, mmad.a.address + block * mmad.aDepthStride + row * mmad.aRowStride,
                 mmad.gemv ? BLOCK_BYTES : FRACTAL_BYTES);
        }
        for (int64_t column = job_.plainB.count; column < mmad.n; column += FRACTAL_ROWS) {
            keep(b_, link.l0b, mmad.b.address + block * mmad.BDepthStride() + column * BLOCK_BYTES, FRACTAL_BYTES);
        }
    }
}

void MmadChain::Run()
{
    job_.a = reinterpret_cast<const std::byte*>(a_.data());
    job_.b = reinterpret_cast<const std::byte*>(b_.data());
    job_.bias = bias_.data();
    job_.aRowStride = FRACTAL_BYTES;
    job_.aDepthStride = OtherFractals(job_.m, job_.plainA) * FRACTAL_BYTES;
    job_.bDepthStride = OtherFractals(RoundUp(job_.n, FRACTAL_ROWS), job_.plainB) * FRACTAL_BYTES;
    simd::Multiply(job_);
}

}  // namespace cubelab
