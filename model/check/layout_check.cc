// Data that is written in one layout and read in another. The check remembers the matrices in L1 and L0C, and where
// each fractal of L0A and L0B came from. Neighbours in an operand of Mmad must then have been neighbours in L1.
#include <fmt/format.h>

#include <boost/container_hash/hash.hpp>
#include <vector>

#include "model/check/accumulators.h"
#include "model/check/check.h"

namespace cubelab::check {
namespace {

/// A square, which is what a transposing load turns, in fractals.
struct Square {
    int64_t tall;
    int64_t wide;
};

Square SquareOf(DType type, bool transposes)
{
    const int64_t side = std::max(C0(type), FRACTAL_ROWS);
    return transposes ? Square{side / FRACTAL_ROWS, side / C0(type)} : Square{1, 1};
}

const char* OrderOf(const CoreStep& step, Space space)
{
    return space == Space::L0B                 ? "L0B is Zn: the fractals of one depth follow each other"
           : step.Arch().Has(Feature::ZzInL0A) ? "L0A is Zz on this chip: the fractals of one row follow each other"
                                               : "L0A is Nz on this chip: the fractals of one depth follow each other";
}

/// What the buffers of one cube core hold.
class CubeLayouts {
public:
    void Execute(const CoreStep& step);

private:
    /// Columns of fractals, `pitch` bytes apart.
    struct Tile {
        ByteExtent extent;
        int64_t rows;
        int64_t columns;
        int64_t pitch;
        CallSite site;
        int bits = 0;          // of an element; 0 after a Fill
        bool isMatrix = true;  // false for a plain copy, whose runs may mean anything
        int64_t number = 0;
        int64_t inGm = 0;  // where it was copied from; 0 for elsewhere
    };

    /// Where a fractal of L0A or L0B came from; after a transposition, where its square began.
    struct Source {
        int64_t tile = 0;  // 0 when unknown
        int32_t address = 0;
        bool isTransposed = false;
        const void* site = nullptr;
    };

    static constexpr int L0_FRACTALS = 128;
    static constexpr int MAX_TILES = 32;

    static const Tile* TileAt(const std::vector<Tile>& tiles, int64_t address);

    Source& SourceOf(Space space, int64_t address);
    /// Null when it is unknown, or so old that it has been forgotten.
    const Tile* TileOf(const Source& source) const;
    Product ProductOf(const isa::Mmad& mmad);
    void WriteL1(const CoreStep& step, const Touch& touch);
    void WriteL0(const CoreStep& step, const Touch& touch);
    void CheckNeighbour(const CoreStep& step, const Operand& start, Axis axis, bool isDepth);
    void CheckGemv(const CoreStep& step, const isa::Mmad& mmad);
    void Multiply(const CoreStep& step, const isa::Mmad& mmad, const ByteExtent& written);
    void CheckPitch(const CoreStep& step, const Tile& tile, int64_t pitch);

    std::vector<Tile> l1_;
    std::vector<Tile> l0c_;
    std::vector<Tile> recentL1_ = std::vector<Tile>(MAX_TILES);  // by number, since L1 is refilled before Mmad runs
    int64_t tileCount_ = 0;
    int64_t loadCount_ = 0;
    Accumulators accumulators_;
    std::array<std::array<Source, L0_FRACTALS>, 2> sources_;
};

const CubeLayouts::Tile* CubeLayouts::TileAt(const std::vector<Tile>& tiles, int64_t address)
{
    const auto newest = std::find_if(tiles.rbegin(), tiles.rend(), [&](const Tile& tile) {
        return Overlap(tile.extent, ByteExtent::Dense(address, 1));
    });
    return newest == tiles.rend() ? nullptr : &*newest;
}

CubeLayouts::Source& CubeLayouts::SourceOf(Space space, int64_t address)
{
    return sources_[space == Space::L0A ? 0 : 1][static_cast<uint64_t>(address) / FRACTAL_BYTES % L0_FRACTALS];
}

const CubeLayouts::Tile* CubeLayouts::TileOf(const Source& source) const
{
    const Tile& tile = recentL1_[source.tile % MAX_TILES];
    return source.tile != 0 && tile.number == source.tile ? &tile : nullptr;
}

Product CubeLayouts::ProductOf(const isa::Mmad& mmad)
{
    size_t identity = mmad.k;
    for (const Operand* operand : {&mmad.a, &mmad.b}) {
        const Source& source = SourceOf(operand->space, operand->address);
        const Tile* tile = TileOf(source);
        if (tile == nullptr || tile->inGm == 0) {
            return {};
        }
        boost::hash_combine(identity, tile->inGm);
        boost::hash_combine(identity, (source.address - tile->extent.begin) * 2 + (source.isTransposed ? 1 : 0));
    }
    return {identity, loadCount_};
}

void CubeLayouts::Execute(const CoreStep& step)
{
    if (step.As<isa::CrossWait>() != nullptr) {
        accumulators_.ForgetSources();
    }
    for (const Touch& touch : step.touches) {
        if (!touch.Writes() && touch.start->space == Space::L0C) {
            accumulators_.Read(step, touch.extent);
        }
        const Space space = touch.Writes() ? touch.start->space : Space::GM;
        if (space == Space::L1) {
            WriteL1(step, touch);
        } else if (space == Space::L0A || space == Space::L0B) {
            ++loadCount_;
            WriteL0(step, touch);
        } else if (space == Space::L0C) {
            Multiply(step, *step.As<isa::Mmad>(), touch.extent);
        }
    }
    const auto* fix = step.As<isa::Fixpipe>();
    if (fix != nullptr && fix->columns > FRACTAL_ROWS && !step.isExplained) {
        if (const Tile* tile = TileAt(l0c_, fix->from.address)) {
            CheckPitch(step, *tile, fix->fromColumnStride);
        }
    }
}

void CubeLayouts::WriteL1(const CoreStep& step, const Touch& touch)
{
    // A Fill may pad a matrix, whose layout stays. What it writes has no layout, and fits any.
    const bool fills = step.As<isa::Fill>() != nullptr;
    std::erase_if(l1_,
                  [&](const Tile& tile) { return (!fills || tile.bits == 0) && Overlap(tile.extent, touch.extent); });
    const auto add = [&](int64_t rows, int64_t columns, int64_t pitch, bool isMatrix) {
        if (l1_.size() == MAX_TILES) {
            l1_.erase(l1_.begin());
        }
        ++tileCount_;
        recentL1_[tileCount_ % MAX_TILES] = l1_.emplace_back(
            touch.extent, rows, columns, pitch, step.instruction.site, fills ? 0 : Bits(touch.start->type), isMatrix,
            tileCount_, step.touches[0].InGm() ? step.touches[0].start->address : 0);
    };
    if (fills) {
        add(0, 0, 0, false);
    } else if (const auto* toNz = step.As<isa::ToNz>()) {
        if (toNz->matrices.count == 1 && toNz->toRowStride == BLOCK_BYTES) {
            add(toNz->rows, DivideUp(toNz->rowBytes, BLOCK_BYTES), toNz->toColumnStride, true);
        }
    } else if (const auto* copy = step.As<isa::Copy>()) {
        if (copy->axes[0].count > 1 && copy->axes[0].toStride >= FRACTAL_BYTES && copy->runBytes >= FRACTAL_BYTES) {
            add(copy->runBytes / BLOCK_BYTES, copy->axes[0].count, copy->axes[0].toStride, false);
        }
    }
}

void CubeLayouts::WriteL0(const CoreStep& step, const Touch& touch)
{
    const Space space = touch.start->space;
    const auto record = [&](const isa::LoadFractals& load) {
        const Tile* tile = TileAt(l1_, load.from.address);
        Source source = {tile == nullptr ? 0 : tile->number, 0, load.transpose, step.instruction.site.returnAddress};
        const PairedAxis parts = load.Parts();
        const PairedAxis inner = load.inner;  // a copy, which stores of sources cannot alias
        for (int64_t i = 0; i < load.outer.count; ++i) {
            for (int64_t part = 0; part < parts.count; ++part) {
                int64_t from = load.from.address + i * load.outer.fromStride;
                int64_t to = load.to.address + i * load.outer.toStride + part * parts.toStride;
                for (int64_t j = 0; j < inner.count; ++j, from += inner.fromStride, to += inner.toStride) {
                    source.address = static_cast<int32_t>(from);
                    SourceOf(space, to) = source;
                }
            }
        }
    };
    const auto* load = step.As<isa::LoadFractals>();
    if (load != nullptr && load->from.space == Space::L1) {
        return record(*load);
    }
    touch.extent.ForEachRun([&](int64_t begin, int64_t end) {
        for (; begin < end; begin += FRACTAL_BYTES) {
            SourceOf(space, begin) = {};
        }
    });
    const auto* image = step.As<isa::LoadImage>();
    if (image != nullptr && image->IsPlainMatrix() && image->rows.repeats == 1 && image->columns.repeats == 1) {
        const int64_t c0 = C0(image->from.type);
        const int64_t pitch = image->height.size * image->width.size * BLOCK_BYTES;
        const Square square = SquareOf(image->from.type, image->transpose);
        const PairedAxis lines = {image->ToRowFractals() / square.tall,
                                  image->transpose ? square.wide * pitch : FRACTAL_BYTES,
                                  square.tall * image->toRowStride};
        const PairedAxis depths = {image->ToDepthFractals() / square.wide,
                                   image->transpose ? square.tall * FRACTAL_BYTES : pitch,
                                   square.wide * image->toDepthStride};
        record({image->to, image->from + (image->columns.start / c0 * pitch + image->rows.start * BLOCK_BYTES), lines,
                depths, image->transpose});
    }
}

/// Compares the first fractal of an operand with the next along `axis`.
void CubeLayouts::CheckNeighbour(const CoreStep& step, const Operand& start, Axis axis, bool isDepth)
{
    const Source& first = SourceOf(start.space, start.address);
    const Tile* tile = TileOf(first);
    if (axis.count < 2 || tile == nullptr || tile->bits != Bits(start.type)) {
        return;
    }
    const Square square = SquareOf(start.type, first.isTransposed);
    const int64_t fractals = isDepth ? square.wide : square.tall;
    const bool crossesColumns = isDepth != first.isTransposed;
    const int64_t expected = crossesColumns ? square.wide * tile->pitch : square.tall * FRACTAL_BYTES;
    const Source& next = SourceOf(start.space, start.address + fractals * axis.stride);
    const int64_t found = next.address - first.address;
    if (fractals >= axis.count || found == expected || next.site == nullptr) {
        return;
    }
    // Beyond the tile there is only padding, and another tile may continue this one.
    const int64_t offset = first.address - tile->extent.begin;
    const int64_t column = tile->columns > 1 && tile->pitch > 0 ? offset / tile->pitch : 0;
    const int64_t row = (offset - column * tile->pitch) / BLOCK_BYTES;
    const bool tileGoesOn =
        crossesColumns ? column + square.wide < tile->columns : row + square.tall * FRACTAL_ROWS < tile->rows;
    const Tile* other = TileAt(l1_, next.address);
    const bool isOnLattice = found % std::max(tile->pitch, FRACTAL_BYTES) == 0;
    const bool inOtherTile = (next.tile != 0 && next.tile != first.tile) ||
                             (other != nullptr && other->extent.begin != tile->extent.begin && isOnLattice);
    if (!tileGoesOn || inOtherTile || (!tile->isMatrix && (found < tile->pitch || isOnLattice))) {
        return;
    }
    step.isExplained |= found != 0;
    step.tally.Note({"layout", next.site, tile->site.returnAddress}, step.coreIndex, [&] {
        const int64_t written = tile->pitch / BLOCK_BYTES;
        const int64_t read = found / square.wide / BLOCK_BYTES;
        Finding finding = {
            FindingKind::Layout,
            "",
            {{next.site},
             {tile->site.returnAddress, fmt::format("{} wrote {} rows there", tile->site.api, tile->rows)},
             {step.instruction.site.returnAddress, fmt::format("Mmad reads the result in {}", Name(start.space))}}};
        const std::string subject =
            fmt::format("the matrix at L1 {:#x} on {}", tile->extent.begin, CoreName(step.launch, step.coreIndex));
        if (crossesColumns && found > square.tall * FRACTAL_BYTES) {
            finding.message =
                fmt::format("{} was written with pitch {} and is read with pitch {}", subject, written, read);
            finding.fix =
                read * C0(start.type) == written * FRACTAL_ROWS
                    ? fmt::format("the offset is computed as if C0 were 16, and {} needs {}", Name(start.type),
                                  C0(start.type))
                    : fmt::format(
                          "columns of fractals are {} rows apart: change the stride of the copy or that of the load",
                          written);
        } else {
            finding.message = fmt::format(
                "the fractals of {} reach {} in another order than Mmad reads them: the next along {} should come from "
                "{} bytes on, and comes from {}",
                subject, Name(start.space),
                isDepth                     ? "K"
                : start.space == Space::L0A ? "M"
                                            : "N",
                expected, found);
            finding.fix =
                fmt::format("{}, as many as that Mmad has; check the strides of the load, and whether it transposes",
                            OrderOf(step, start.space));
        }
        // A kernel may repeat a fractal on purpose.
        finding.severity = found == 0 ? Severity::Warning : Severity::Error;
        return finding;
    });
}

void CubeLayouts::CheckGemv(const CoreStep& step, const isa::Mmad& mmad)
{
    const Source& source = SourceOf(Space::L0A, mmad.a.address);
    const Tile* tile = TileOf(source);
    if (tile == nullptr || !tile->isMatrix || mmad.k <= C0(mmad.a.type) ||
        (!source.isTransposed && (tile->columns == 1 || tile->pitch == BLOCK_BYTES))) {
        return;
    }
    step.isExplained = true;
    step.Note("gemv", tile->site.returnAddress, [&] {
        return Finding{
            FindingKind::Layout,
            "has m = 1, which selects GEMV mode and reads A as one contiguous row, but A is in fractal order",
            {{tile->site.returnAddress, fmt::format("{} cut A into fractals", tile->site.api)}},
            fmt::format("copy the row as it is, or {}",
                        step.Arch().Has(Feature::DisableGemv) ? "set disableGemv" : "pass m = 2")};
    });
}

void CubeLayouts::Multiply(const CoreStep& step, const isa::Mmad& mmad, const ByteExtent& written)
{
    if (mmad.gemv) {
        CheckGemv(step, mmad);
    } else {
        CheckNeighbour(step, mmad.a, {DivideUp(mmad.m, FRACTAL_ROWS), mmad.aRowStride}, false);
        CheckNeighbour(step, mmad.a, {mmad.DepthFractals(), mmad.aDepthStride}, true);
    }
    CheckNeighbour(step, mmad.b, {mmad.ColumnFractals(), FRACTAL_BYTES}, false);
    CheckNeighbour(step, mmad.b, {mmad.BDepthFractals(), mmad.BDepthStride()}, true);

    accumulators_.Multiply(step, mmad, written, ProductOf(mmad));
    if (mmad.start != isa::Mmad::Start::Keep) {
        std::erase_if(l0c_, [&](const Tile& tile) { return Overlap(tile.extent, written); });
        l0c_.push_back({written, mmad.m, mmad.ColumnFractals(), mmad.CColumnStride(), step.instruction.site});
    } else if (const Tile* tile = mmad.n > FRACTAL_ROWS ? TileAt(l0c_, mmad.c.address) : nullptr) {
        CheckPitch(step, *tile, mmad.CColumnStride());
    }
}

void CubeLayouts::CheckPitch(const CoreStep& step, const Tile& tile, int64_t pitch)
{
    if (tile.columns == 1 || tile.pitch == pitch) {
        return;
    }
    step.isExplained = true;
    step.Note("pitch of L0C", tile.site.returnAddress, [&] {
        const int64_t written = tile.pitch / L0C_ROW_BYTES;
        return Finding{
            FindingKind::Layout,
            fmt::format("reads L0C with pitch {}, and it was written with pitch {}", pitch / L0C_ROW_BYTES, written),
            {{tile.site.returnAddress, fmt::format("Mmad wrote it, with m = {}", tile.rows)}},
            step.As<isa::Fixpipe>() != nullptr
                ? fmt::format("pass srcStride = {}, which is that m rounded up to 16", written)
                : "give every Mmad of one tile the same m"};
    });
}

class LayoutCheck : public Check {
public:
    explicit LayoutCheck(CheckContext& context)
        : Check(context), sharesBuffers_(SharesBuffers(Launch())), slots_(Launch().slots)
    {
    }

    void Executing(const CoreStep& step) override
    {
        const Pipe pipe = step.instruction.pipe;
        const bool concerns = step.As<isa::CrossWait>() != nullptr
                                  ? step.core.kind == CoreKind::Cube && slots_[step.core.slot] != nullptr
                                  : pipe != Pipe::V && pipe != Pipe::S;
        if (concerns && (step.core.kind == CoreKind::Cube || sharesBuffers_)) {
            std::unique_ptr<CubeLayouts>& layouts = slots_[step.core.slot];
            if (layouts == nullptr) {
                layouts = std::make_unique<CubeLayouts>();
            }
            layouts->Execute(step);
        }
    }

private:
    bool sharesBuffers_;
    std::vector<std::unique_ptr<CubeLayouts>> slots_;  // made on first use
};

const Registered<LayoutCheck> REGISTERED({.name = "layout",
                                          .lifetime = Lifetime::Launch,
                                          .stage = Stage::Data,
                                          .executing = DATA_OPERATIONS | OPERATIONS<isa::CrossWait>});

}  // namespace
}  // namespace cubelab::check
