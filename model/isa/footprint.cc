#include "model/isa/footprint.h"

#include "model/isa/vector_footprint.h"

namespace cubelab {
namespace {

using enum AccessKind;

AccessKind StoreKind(const isa::Atomic& atomic) { return atomic.op == isa::Atomic::Op::None ? Write : Atomic; }

Footprint Describe(const isa::Copy& copy)
{
    const auto& [x, y, z] = copy.axes;
    return {{Read, {copy.from, copy.runBytes, {x.From(), y.From(), z.From()}}},
            {StoreKind(copy.atomic), {copy.to, copy.WrittenRunBytes(), {x.To(), y.To(), z.To()}}}};
}

Footprint Describe(const isa::ToNz& copy)
{
    const int64_t run = copy.columnMajor ? copy.rows * copy.ElementBytes() : copy.rowBytes;
    const Axis runs = {copy.columnMajor ? copy.rowBytes / copy.ElementBytes() : copy.rows, copy.fromPitch};
    const Axis blocks = {DivideUp(copy.rowBytes, BLOCK_BYTES), copy.toColumnStride};
    const int64_t padding = runs.count % FRACTAL_ROWS == 0 ? (FRACTAL_ROWS - 1) * copy.fromPitch : 0;
    return {{Read, {copy.from, run, {runs, copy.matrices.From()}}, padding},
            {Write, {copy.to, BLOCK_BYTES, {Axis{copy.rows, copy.toRowStride}, blocks, copy.matrices.To()}}}};
}

Footprint Describe(const isa::Fill& fill)
{
    return {{Write, {fill.to, fill.runBytes, {fill.runs, fill.outer[0], fill.outer[1]}}}};
}

Footprint Describe(const isa::LoadFractals& load)
{
    return {{Read, {load.from, FRACTAL_BYTES, {load.Parts().From(), load.inner.From(), load.outer.From()}}},
            {Write, {load.to, FRACTAL_BYTES, {load.Parts().To(), load.inner.To(), load.outer.To()}}}};
}

/// Exact for a plain matrix; for a convolution, the channel blocks that it draws on.
Region ImageSource(const isa::LoadImage& load)
{
    const int64_t c0 = C0(load.from.type);
    const int64_t pixels = load.height.size * load.width.size;
    const int64_t planeBytes = pixels * BLOCK_BYTES;
    const int64_t blockColumns = load.height.filter * load.width.filter * c0;
    const int64_t firstPlane = load.columns.start / blockColumns;
    const int64_t endPlane = std::min(DivideUp(load.columns.End(), blockColumns), DivideUp(load.channels, c0));
    Region source = {load.from + firstPlane * planeBytes};
    if (load.IsPlainMatrix()) {
        source.start = source.start + load.rows.start * BLOCK_BYTES;
        source.runBytes = (std::min(load.rows.End(), pixels) - load.rows.start) * BLOCK_BYTES;
        source.axes[0] = {endPlane - firstPlane, planeBytes};
    } else {
        const int64_t channels = std::min(endPlane * c0, load.channels) - firstPlane * c0;
        source.runBytes = BytesOf(load.from.type, channels * pixels);
    }
    if (load.boundary != 0 && source.End() > load.boundary) {
        source = {load.from + -load.from.address, load.boundary};
    }
    return source;
}

Footprint Describe(const isa::LoadImage& load)
{
    const Axis rows = {load.ToRowFractals(), load.toRowStride};
    const Axis depths = {load.ToDepthFractals(), load.toDepthStride};
    return {{Read, ImageSource(load)}, {Write, {load.to, FRACTAL_BYTES, {rows, depths}}}};
}

Footprint Describe(const isa::LoadPixels& load)
{
    const int64_t chromaBytes = load.recipe.hasChroma ? RoundUp(load.width.size, 2) : 0;
    return {
        {Read, {load.from, int64_t{load.width.size} * load.recipe.pixelBytes, {Axis{load.height.size, load.pitch}}}},
        {Read, {load.chroma, chromaBytes, {Axis{DivideUp(load.height.size, 2), load.pitch}}}},
        {Write, {load.to, load.height.Padded() * load.width.Padded() * load.ToPixelBytes()}}};
}

Footprint Describe(const isa::Mmad& mmad)
{
    const Axis aRows = {DivideUp(mmad.m, FRACTAL_ROWS), mmad.aRowStride};
    const Axis aDepths = {mmad.DepthFractals(), mmad.aDepthStride};
    const Axis columns = {mmad.ColumnFractals(), mmad.CColumnStride()};
    const int64_t bBytes = mmad.BDepthFractals() * mmad.BDepthStride();
    Footprint footprint = {
        {Read, {mmad.a, mmad.gemv ? BLOCK_BYTES : FRACTAL_BYTES, {aRows, aDepths}}},
        {Read, {mmad.b, bBytes}},
        {mmad.start == isa::Mmad::Start::Keep ? Update : Write, {mmad.c, mmad.CColumnStride(), {columns}}},
    };
    if (mmad.start == isa::Mmad::Start::Bias) {
        footprint.push_back({Read, {mmad.bias, mmad.ColumnFractals() * L0C_ROW_BYTES}});
    }
    if (mmad.sparse) {
        footprint.push_back({Read, {isa::IndexOf(mmad.b), bBytes / isa::BYTES_PER_INDEX_BYTE}});
    }
    if (mmad.scaled) {
        const int64_t aBytes = mmad.gemv ? mmad.ScaleRowStride() / FRACTAL_ROWS : aRows.count * mmad.ScaleRowStride();
        footprint.push_back({Read, {isa::ScalesOf(mmad.a), aBytes}});
        footprint.push_back({Read, {isa::ScalesOf(mmad.b), columns.count * mmad.ScaleRowStride()}});
    }
    return footprint;
}

/// Adds a matrix whose columns are stored in groups: the whole groups, then the short one.
void AddColumnGroups(Footprint& footprint, AccessKind kind, Operand start, int64_t columns, Axis group, Axis rows,
                     Axis matrices)
{
    const Axis whole = {columns / group.count, group.stride};
    footprint.push_back({kind, {start, BytesOf(start.type, group.count), {whole, rows, matrices}}});
    footprint.push_back(
        {kind, {start + whole.count * group.stride, BytesOf(start.type, columns % group.count), {rows, matrices}}});
}

Footprint Describe(const isa::Fixpipe& fix)
{
    Footprint footprint;
    AddColumnGroups(footprint, Read, fix.from, fix.columns, {FRACTAL_ROWS, fix.fromColumnStride},
                    {fix.rows, fix.fromRowStride}, fix.matrices.From());
    AddColumnGroups(footprint, StoreKind(fix.atomic), fix.to, fix.columns, {fix.groupColumns, fix.toGroupStride},
                    {fix.rows, fix.toRowStride}, fix.matrices.To());
    if (fix.quantisation && fix.quantisation->perColumn) {
        footprint.push_back({Read, {*fix.quantisation->perColumn, BytesOf(DType::Uint64, fix.columns)}});
    }
    return footprint;
}

Footprint Describe(const isa::ScalarAccess& access)
{
    return {{access.isWrite ? Write : Read, {access.at, access.bytes}}};
}

template <isa::Ordering Op>
Footprint Describe(const Op&)
{
    return {};
}

}  // namespace

Footprint FootprintOf(const Operation& operation)
{
    Footprint footprint = std::visit([](const auto& op) { return Describe(op); }, operation);
    if (std::ranges::any_of(footprint, &Region::Empty, &Access::region)) {
        footprint.erase(std::ranges::remove_if(footprint, &Region::Empty, &Access::region).begin(), footprint.end());
    }
    return footprint;
}

}  // namespace cubelab
