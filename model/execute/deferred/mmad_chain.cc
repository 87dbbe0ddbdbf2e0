#include "model/execute/deferred/mmad_chain.h"

#include <algorithm>
#include <tuple>

namespace cubelab {
namespace {

constexpr int64_t MOST_DEPTH = 65535;
constexpr size_t MOST_SPARES = 4;
constexpr size_t MOST_KEPT_BLOCKS = 256 * KIB / BLOCK_BYTES;  // so that they stay in the host's L2 cache

bool Continues(const simd::PlainRows& next, const simd::PlainRows& plain, DType type, int64_t depth)
{
    const auto layout = [](const simd::PlainRows& rows) {
        return std::tie(rows.pitch, rows.depthIsContiguous, rows.blockStride);
    };
    return next.count == plain.count &&
           (plain.count == 0 ||
            (layout(next) == layout(plain) &&
             next.origin == (plain.depthIsContiguous ? plain.At(0, BytesOf(type, depth)) : plain.At(depth, 0))));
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
      maySaturate_(simd::MaySaturate(job_)),
      a_{job_.m - job_.plainA.count},
      b_{RoundUp(job_.n, FRACTAL_ROWS) - job_.plainB.count}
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
    const bool hasRoom = job_.k + next.k <= MOST_DEPTH && a_.kept.size() + b_.kept.size() < MOST_KEPT_BLOCKS;
    if (!isSameTile || !hasRoom || maySaturate_ || job_.k % C0(job_.input) != 0 ||
        !Continues(next.plainA, job_.plainA, job_.input, job_.k) ||
        !Continues(next.plainB, job_.plainB, job_.input, job_.k)) {
        return false;
    }
    job_.k += next.k;
    KeepOtherRows(link);
    return true;
}

std::vector<std::vector<MmadChain::Block>>& MmadChain::Spares()
{
    thread_local std::vector<std::vector<Block>> spares;
    return spares;
}

void MmadChain::KeptRows::Append(Windows& buffer, int64_t first, int64_t rowStride, int64_t blocks, int64_t depthStride)
{
    if (rows == 0) {
        return;
    }
    if (kept.empty() && !Spares().empty()) {
        kept = std::move(Spares().back());
        Spares().pop_back();
    }
    const size_t before = kept.size();
    kept.resize(before + blocks * rows);
    Block* to = &kept[before];
    for (int64_t block = 0; block < blocks; ++block, to += rows) {
        for (int64_t row = 0; row < rows; row += FRACTAL_ROWS) {
            buffer.Read(to[row].bytes, first + block * depthStride + row / FRACTAL_ROWS * rowStride,
                        std::min(FRACTAL_ROWS, rows - row) * BLOCK_BYTES);
        }
    }
}

void MmadChain::KeepOtherRows(const Link& link)
{
    const isa::Mmad& mmad = link.mmad;
    const int64_t blocks = mmad.DepthFractals();
    a_.Append(link.l0a, mmad.a.address + job_.plainA.count / FRACTAL_ROWS * mmad.aRowStride, mmad.aRowStride, blocks,
              mmad.aDepthStride);
    b_.Append(link.l0b, mmad.b.address + job_.plainB.count * BLOCK_BYTES, FRACTAL_BYTES, blocks, link.job.bDepthStride);
}

void MmadChain::Run()
{
    job_.a = reinterpret_cast<const std::byte*>(a_.kept.data());
    job_.b = reinterpret_cast<const std::byte*>(b_.kept.data());
    job_.bias = bias_.data();
    job_.aRowStride = FRACTAL_BYTES;
    job_.aDepthStride = a_.rows * BLOCK_BYTES;
    job_.bDepthStride = b_.rows * BLOCK_BYTES;
    simd::Multiply(job_);
    for (KeptRows* operand : {&a_, &b_}) {
        if (!operand->kept.empty() && Spares().size() < MOST_SPARES) {
            Spares().emplace_back(std::move(operand->kept)).clear();
        }
    }
}

}  // namespace cubelab
