#include "model/execute/deferred/deferring_cube.h"

#include <utility>

#include "model/numeric/small_float.h"

namespace cubelab {
namespace {

constexpr size_t MOST_CHAINS = 16;

Windows WindowsIn(Space space, const Architecture& arch, const MemoryView& buffers, Scratchpad& scratchpad)
{
    return {buffers.At({.space = space}), arch.Capacity(space), scratchpad};
}

Scratchpad UbIn(const Architecture& arch, const MemoryView& buffers, int subBlock)
{
    return Scratchpad({buffers.unifiedBuffers[subBlock], static_cast<size_t>(arch.Capacity(Space::UB))});
}

}  // namespace

DeferringCube::DeferringCube(const Architecture& arch, const MemoryView& buffers, std::span<std::byte> cubeBytes,
                             Loans& loans)
    : buffers_(buffers),
      loans_(loans),
      cubeBytes_(cubeBytes),
      ubs_{UbIn(arch, buffers, 0), UbIn(arch, buffers, 1)},
      l1_(WindowsIn(Space::L1, arch, buffers, cubeBytes_)),
      l0a_(WindowsIn(Space::L0A, arch, buffers, cubeBytes_)),
      l0b_(WindowsIn(Space::L0B, arch, buffers, cubeBytes_))
{
    loans.AddBorrower([this] { CatchUp(); });
}

Scratchpad& DeferringCube::UbOf(const MemoryView& memory, int subBlock)
{
    return ubs_[memory.unifiedBuffers[subBlock] == ubs_[0].Begin() ? 0 : 1];
}

void DeferringCube::NoteWrite(const Region& region, const MemoryView& memory)
{
    const int64_t begin = region.Begin();
    Scratchpad& scratchpad = region.start.space == Space::UB ? UbOf(memory, region.start.subBlock) : cubeBytes_;
    scratchpad.NoteWrite(memory.At(region.start) + (begin - region.start.address), region.End() - begin);
}

void DeferringCube::Wipe(CoreKind kind, const MemoryView& memory)
{
    if (kind == CoreKind::Vector) {
        return UbOf(memory, 0).Wipe();
    }
    if (std::exchange(wasUsed_, false)) {
        chains_.clear();
        for (Windows* windows : {&l1_, &l0a_, &l0b_}) {
            windows->DropAll();
        }
    }
    cubeBytes_.Wipe();
}

void DeferringCube::Execute(const Operation& operation, const Footprint& footprint, const MemoryView& memory)
{
    bool usesBuffers = false;
    for (const Access& access : footprint) {
        usesBuffers |= IsCubeBuffer(access.region.start.space);
        if (access.region.start.space == Space::GM && access.kind != AccessKind::Read) {
            loans_.Recall(access.region);
        } else if (access.kind != AccessKind::Read && WindowsOf(access.region.start.space) == nullptr) {
            NoteWrite(access.region, memory);
        }
    }
    if (!usesBuffers) {
        cubelab::Execute(operation, memory);
        return;
    }
    const std::lock_guard lock(mutex_);
    wasUsed_ = true;
    if (!std::visit([&](const auto& instruction) { return Defer(instruction, footprint); }, operation)) {
        RunNow(operation, footprint, memory);
    }
}

std::byte DeferringCube::ByteAt(const Operand& at)
{
    const std::lock_guard lock(mutex_);
    return WindowsOf(at.space)->ByteAt(at.address);
}

std::byte MemoryView::ByteAt(const Operand& at) const { return cube->ByteAt(at); }

void DeferringCube::CatchUp()
{
    const std::lock_guard lock(mutex_);
    for (MmadChain& chain : std::exchange(chains_, {})) {
        chain.Run();
    }
    for (Windows* windows : {&l1_, &l0a_, &l0b_}) {
        windows->FillAll();
    }
}

Windows* DeferringCube::WindowsOf(Space space)
{
    return space == Space::L1 ? &l1_ : space == Space::L0A ? &l0a_ : space == Space::L0B ? &l0b_ : nullptr;
}

void DeferringCube::RunNow(const Operation& operation, const Footprint& footprint, const MemoryView& memory)
{
    // Reads come first: a write drops the windows that it covers.
    for (const bool writes : {false, true}) {
        for (const Access& access : footprint) {
            if ((access.kind == AccessKind::Write) != writes) {
                continue;
            }
            if (Windows* windows = WindowsOf(access.region.start.space)) {
                windows->Prepare(access);
                if (writes) {
                    NoteWrite(access.region, memory);
                }
            } else if (access.region.start.space == Space::L0C) {
                RunChains(access.region);
            }
        }
    }
    cubelab::Execute(operation, memory);
}

void DeferringCube::RunChains(const Region& inL0C)
{
    for (MmadChain& chain : chains_) {
        if (chain.Overlaps(inL0C)) {
            chain.Run();
        }
    }
    std::erase_if(chains_, [&](const MmadChain& chain) { return chain.Overlaps(inL0C); });
}

bool DeferringCube::Defer(const isa::Copy& copy, const Footprint& footprint)
{
    const auto& [x, y, z] = copy.axes;
    const bool isOfFractals = copy.WrittenRunBytes() == copy.runBytes && z.count == 1 &&
                              (copy.to.address | copy.runBytes | x.toStride | y.toStride) % FRACTAL_BYTES == 0;
    if (!windowsPay_ || !isOfFractals || copy.from.space != Space::GM || copy.to.space != Space::L1 ||
        !loans_.Borrow(footprint.front().region)) {
        return false;
    }
    for (int64_t j = 0; j < y.count; ++j) {
        for (int64_t i = 0; i < x.count; ++i) {
            const Window first = {buffers_.At(copy.from) + j * y.fromStride + i * x.fromStride, BLOCK_BYTES};
            for (int64_t at = 0; at < copy.runBytes; at += FRACTAL_BYTES) {
                l1_.At(copy.to.address + j * y.toStride + i * x.toStride + at) = first + at;
            }
        }
    }
    return true;
}

bool DeferringCube::Defer(const isa::ToNz& copy, const Footprint& footprint)
{
    const bool isToFractals = copy.to.space == Space::L1 && copy.toRowStride == BLOCK_BYTES &&
                              (copy.to.address | copy.toColumnStride | copy.matrices.toStride) % FRACTAL_BYTES == 0 &&
                              (copy.rowBytes <= BLOCK_BYTES || copy.toColumnStride >= copy.rows * BLOCK_BYTES);
    if (!windowsPay_ || !isToFractals || copy.from.space != Space::GM || copy.columnMajor || copy.rows < FRACTAL_ROWS ||
        copy.fromPitch > INT32_MAX || !loans_.Borrow(footprint.front().region)) {
        return false;
    }
    isa::ToNz matrix = copy;
    matrix.matrices = {};
    for (int64_t index = 0; index < copy.matrices.count; ++index) {
        DeferMatrix(matrix);
        matrix.from.address += copy.matrices.fromStride;
        matrix.to.address += copy.matrices.toStride;
    }
    return true;
}

/// Whole fractals become windows. The strips below and beside them are copied.
void DeferringCube::DeferMatrix(const isa::ToNz& copy)
{
    const int64_t rows = copy.rows / FRACTAL_ROWS * FRACTAL_ROWS;
    const int64_t blocks = copy.rowBytes / BLOCK_BYTES;
    const Window first = {buffers_.At(copy.from), static_cast<int32_t>(copy.fromPitch)};
    for (int64_t block = 0; block < blocks; ++block) {
        Window* column = &l1_.At(copy.to.address + block * copy.toColumnStride);
        for (int64_t row = 0; row < rows; row += FRACTAL_ROWS) {
            *column++ = first + (row * first.pitch + block * BLOCK_BYTES);
        }
    }
    const auto copyStrip = [&](int64_t row, int64_t endRow, int64_t block) {
        isa::ToNz strip = copy;
        strip.from.address += row * copy.fromPitch + block * BLOCK_BYTES;
        strip.to.address += row * BLOCK_BYTES + block * copy.toColumnStride;
        strip.rows = endRow - row;
        strip.rowBytes -= block * BLOCK_BYTES;
        if (strip.rows > 0 && strip.rowBytes > 0) {
            RunNow(strip, FootprintOf(strip), buffers_);
        }
    };
    copyStrip(0, rows, blocks);
    copyStrip(rows, copy.rows, 0);
}

bool DeferringCube::Defer(const isa::LoadFractals& load, const Footprint& footprint)
{
    const int64_t offsets = load.from.address | load.to.address | load.outer.fromStride | load.outer.toStride |
                            load.inner.fromStride | load.inner.toStride | load.fromPartStride | load.toPartStride;
    if (load.from.space != Space::L1 || offsets % FRACTAL_BYTES != 0 || !l1_.AnyNear(footprint.front().region)) {
        return false;
    }
    switch (load.transpose ? Bits(load.from.type) : 0) {
        case 0: DeferGrid<0>(load); return true;
        case 8: DeferGrid<8>(load); return true;
        case 16: DeferGrid<16>(load); return true;
        case 32: DeferGrid<32>(load); return true;
        default: return false;
    }
}

/// A square passes on its windows if they are neighbours in GM. Any other moves its bytes.
template <int TRANSPOSE_BITS>
void DeferringCube::DeferGrid(const isa::LoadFractals& load)
{
    constexpr bool HAS_TWO_PARTS = TRANSPOSE_BITS == 8 || TRANSPOSE_BITS == 32;
    const auto inFractals = [](int64_t bytes) { return bytes / FRACTAL_BYTES; };
    const PairedAxis inner = {load.inner.count, inFractals(load.inner.fromStride), inFractals(load.inner.toStride)};
    const PairedAxis parts = {2, inFractals(load.fromPartStride), inFractals(load.toPartStride)};
    Windows& l0 = *WindowsOf(load.to.space);
    for (int64_t outer = 0; outer < load.outer.count; ++outer) {
        const int64_t firstFrom = load.from.address + outer * load.outer.fromStride;
        const int64_t firstTo = load.to.address + outer * load.outer.toStride;
        const Window* sources = &l1_.At(firstFrom);
        Window* targets = &l0.At(firstTo);
        for (int64_t index = 0; index < inner.count; ++index) {
            const Window* from = sources + index * inner.fromStride;
            Window* to = targets + index * inner.toStride;
            const Window source = *from;
            const int64_t pitch = source.pitch;
            // Bytes are one below the other, and come out side by side; 32-bit elements the other way round.
            const int64_t fromStep = TRANSPOSE_BITS == 8 ? FRACTAL_ROWS * pitch : BLOCK_BYTES;
            const int64_t toStep = TRANSPOSE_BITS == 8 ? BLOCK_BYTES / 2 : FRACTAL_ROWS / 2 * pitch;
            if (!source || (HAS_TWO_PARTS && from[parts.fromStride] != source + fromStep)) [[unlikely]] {
                MoveSquare(load, firstFrom + index * load.inner.fromStride, firstTo + index * load.inner.toStride);
                continue;
            }
            const Window target = {source.origin, source.pitch, TRANSPOSE_BITS};
            *to = target;
            if constexpr (HAS_TWO_PARTS) {
                to[parts.toStride] = target + toStep;
            }
        }
    }
}

void DeferringCube::MoveSquare(const isa::LoadFractals& load, int64_t from, int64_t to)
{
    const PairedAxis parts = load.Parts();
    for (int64_t part = 0; part < parts.count; ++part) {
        l1_.Fill(from + part * parts.fromStride, FRACTAL_BYTES);
        WindowsOf(load.to.space)->At(to + part * parts.toStride) = {};
        NoteWrite({load.to + (to + part * parts.toStride - load.to.address), FRACTAL_BYTES}, buffers_);
    }
    simd::MoveFractals({buffers_.At(load.to) + (to - load.to.address),
                        buffers_.At(load.from) + (from - load.from.address),
                        {},
                        {},
                        load.transpose ? Bits(load.from.type) : 0,
                        parts.fromStride,
                        parts.toStride});
}

bool DeferringCube::Defer(const isa::LoadImage& load, const Footprint& footprint)
{
    const std::optional<isa::LoadFractals> plain = AsFractalLoad(load);
    return plain && Defer(*plain, footprint);
}

bool DeferringCube::Defer(const isa::Mmad& mmad, const Footprint& /*footprint*/)
{
    windowsPay_ = !IsSmallFloat(mmad.a.type) && !mmad.sparse;
    if (!windowsPay_) {
        return false;
    }
    if (mmad.start == isa::Mmad::Start::Bias && mmad.bias.space == Space::L0C) {
        RunChains({mmad.bias, mmad.ColumnFractals() * L0C_ROW_BYTES});
    }
    const MmadChain::Link link(mmad, buffers_, l0a_, l0b_);
    if (std::ranges::any_of(chains_, [&](MmadChain& chain) { return chain.Extend(link); })) {
        return true;
    }
    RunChains({mmad.c, mmad.ColumnFractals() * mmad.CColumnStride()});
    if (chains_.size() == MOST_CHAINS) {
        chains_.front().Run();
        chains_.erase(chains_.begin());
    }
    chains_.emplace_back(link);
    return true;
}

}  // namespace cubelab
