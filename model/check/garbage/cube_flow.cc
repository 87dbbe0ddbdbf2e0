// Garbage in a row of A spoils that row of C, and in a column of B that column, unless it is multiplied by zero.
// Rows and columns that Fixpipe then leaves behind do no harm.
#include <fmt/format.h>

#include "model/check/garbage/flow.h"

namespace cubelab::check {
namespace {

constexpr int64_t SUM_BYTES = 4;

/// A or B: lines of elements along K.
struct Factor {
    Operand start;
    int64_t lines;
    int64_t lineStride;  // between fractals
    int64_t depthStride;
    const char* name;
    int64_t thinning = 1;  // depths to each stored element

    int64_t AddressOf(int64_t line, int64_t depth) const
    {
        const int64_t c0 = C0(start.type);
        depth /= thinning;
        return start.address + line / FRACTAL_ROWS * lineStride + line % FRACTAL_ROWS * BLOCK_BYTES +
               depth / c0 * depthStride + depth % c0 * Bits(start.type) / 8;
    }
};

/// Whether all real data at that depth is zero, and there is some.
bool IsZeroAt(const Factor& factor, int64_t depth, const Flow& flow)
{
    const Shadow& shadow = flow.In(factor.start.space);
    const int64_t size = BytesOf(factor.start.type, 1);
    bool hasData = false;
    for (int64_t line = 0; line < factor.lines; ++line) {
        const int64_t at = factor.AddressOf(line, depth);
        if (shadow.MarkOf(at, size) == CLEAN) {
            for (int64_t byte = at; byte < at + size; ++byte) {
                if (flow.values.ByteAt({.address = byte, .space = factor.start.space}) != std::byte{}) {
                    return false;
                }
            }
            hasData = true;
        }
    }
    return hasData;
}

class LineMarks {
public:
    LineMarks(const isa::Mmad& mmad, const Factor& factor, const Factor& other, const Flow& flow)
        : mmad_(mmad), factor_(factor), other_(other), flow_(flow), otherIsZero_(mmad.k)
    {
    }

    /// The mark that a line gives to its results.
    Mark Of(int64_t line)
    {
        const Shadow& shadow = flow_.In(factor_.start.space);
        const int64_t c0 = C0(factor_.start.type);
        Mark harmlessIfFinite = CLEAN;
        for (int64_t block = 0; block < mmad_.k; block += c0) {
            if (shadow.MarkOf(factor_.AddressOf(line, block), BLOCK_BYTES / factor_.thinning) == CLEAN) {
                continue;
            }
            for (int64_t depth = block; depth < std::min(block + c0, mmad_.k); ++depth) {
                const Mark mark = shadow.MarkOf(factor_.AddressOf(line, depth), BytesOf(factor_.start.type, 1));
                if (mark == CLEAN) {
                    continue;
                }
                if (!otherIsZero_[depth]) {
                    otherIsZero_[depth] = IsZeroAt(other_, depth, flow_);
                }
                if (!*otherIsZero_[depth]) {
                    return Multiplied(mark, line, depth);
                }
                harmlessIfFinite = mark;
            }
        }
        return harmlessIfFinite == CLEAN || !IsFloat(factor_.start.type) ? CLEAN : TimesZero(harmlessIfFinite);
    }

private:
    Mark Multiplied(Mark mark, int64_t line, int64_t depth)
    {
        const void* site = flow_.step.instruction.site.returnAddress;
        Mark& result = multiplied_[depth > 0][mark];
        if (result == CLEAN) {
            const char* event = depth > 0 ? "multiplied deep" : factor_.name;
            result = flow_.origins.After(flow_.WithOrigin(mark, factor_.start.space), site, event, [&](Origin& origin) {
                const bool isA = factor_.start.space == Space::L0A;
                origin.finding.sites.push_back(
                    {site, depth > 0
                               ? fmt::format("Mmad multiplies them: k is {}, and {} has data for the first {} only",
                                             mmad_.k, factor_.name, depth)
                               : fmt::format("Mmad multiplies them, in {} {} of {} among others",
                                             isA ? "row" : "column", line, factor_.name)});
            });
        }
        return result;
    }

    Mark TimesZero(Mark mark)
    {
        mark = flow_.WithOrigin(mark, factor_.start.space);
        const void* site = flow_.step.instruction.site.returnAddress;
        return flow_.origins.Of(mark).isFinite
                   ? CLEAN
                   : flow_.origins.After(mark, site, "times zero", [&](Origin& origin) {
                         origin.finding.sites.push_back(
                             {site, "Mmad multiplies them by zero, which gives NaN if one is not finite"});
                         origin.finding.severity = Severity::Warning;
                     });
    }

    const isa::Mmad& mmad_;
    const Factor& factor_;
    const Factor& other_;
    const Flow& flow_;
    std::vector<std::optional<bool>> otherIsZero_;
    std::array<std::array<Mark, UNWRITTEN + 1>, 2> multiplied_ = {};
};

std::vector<Mark> MarksOfLines(const isa::Mmad& mmad, const Factor& factor, const Factor& other, const Flow& flow)
{
    std::vector<Mark> marks(factor.lines);
    const size_t touch = flow.IndexOf(factor.start.space);
    if (!flow.shadows[touch]->IsDefined(flow.step.touches[touch].extent)) {
        LineMarks lineMarks(mmad, factor, other, flow);
        std::ranges::generate(marks, [&, line = int64_t{0}]() mutable { return lineMarks.Of(line++); });
    }
    return marks;
}

/// Garbage among a line's MX scales spoils it even where its values are zero, since a scale can be NaN.
void AddScaleMarks(const isa::Mmad& mmad, const Factor& factor, std::vector<Mark>& marks, const Flow& flow)
{
    constexpr int64_t GROUP_DEPTH = isa::SCALE_BLOCK_DEPTH / 2;
    const Operand scales = isa::ScalesOf(factor.start);
    const Shadow& shadow = flow.In(scales.space);
    if (shadow.IsDefined(flow.step.touches[flow.IndexOf(scales.space)].extent)) {
        return;
    }
    for (int64_t line = 0; line < factor.lines; ++line) {
        const int64_t first = scales.address + line / FRACTAL_ROWS * mmad.ScaleRowStride() + line % FRACTAL_ROWS * 2;
        for (int64_t group = 0; group < DivideUp(mmad.k, GROUP_DEPTH) && marks[line] == CLEAN; ++group) {
            const int64_t at = first + (factor.lines == 1 ? group : group / 2 * BLOCK_BYTES + group % 2);
            marks[line] = flow.WithOrigin(shadow.MarkOf(at, 1), scales.space);
        }
    }
}

/// Garbage in the index of a sparse B spoils its column.
void AddIndexMarks(const isa::Mmad& mmad, const Factor& b, std::vector<Mark>& marks, const Flow& flow)
{
    const Shadow& shadow = flow.In(Space::L0BIndex);
    if (shadow.IsDefined(flow.step.touches[flow.IndexOf(Space::L0BIndex)].extent)) {
        return;
    }
    for (int64_t line = 0; line < b.lines; ++line) {
        for (int64_t depth = 0; depth < mmad.k && marks[line] == CLEAN;
             depth += b.thinning * isa::BYTES_PER_INDEX_BYTE) {
            const Mark mark = shadow.MarkOf(b.AddressOf(line, depth) / isa::BYTES_PER_INDEX_BYTE, 1);
            marks[line] = flow.WithOrigin(mark, Space::L0BIndex);
        }
    }
}

void MarkPadding(std::vector<Mark>& marks, int64_t size, const Flow& flow)
{
    for (size_t line = size; line < marks.size(); ++line) {
        if (marks[line] != CLEAN) {
            marks[line] = flow.origins.AsPadding(marks[line], flow.step.instruction.site.returnAddress);
        }
    }
}

/// Calls `visit(first, count, mark)` for each run of lines with one mark.
template <class Visit>
void ForEachSpoilt(const std::vector<Mark>& marks, Visit visit)
{
    for (auto first = marks.begin(); first != marks.end();) {
        const auto end = std::find_if(first, marks.end(), [&](Mark mark) { return mark != *first; });
        if (*first != CLEAN) {
            visit(first - marks.begin(), end - first, *first);
        }
        first = end;
    }
}

}  // namespace

void Spread(const isa::Mmad& mmad, const Flow& flow)
{
    const int64_t rows = RoundUp(mmad.m, FRACTAL_ROWS);
    const Factor a = {mmad.a, mmad.gemv ? 1 : rows, mmad.aRowStride, mmad.aDepthStride, "A"};
    const Factor b = {
        mmad.b, RoundUp(mmad.n, FRACTAL_ROWS), FRACTAL_BYTES, mmad.BDepthStride(), "B", mmad.sparse ? 2 : 1};
    std::vector<Mark> rowMarks = MarksOfLines(mmad, a, b, flow);
    std::vector<Mark> columnMarks = MarksOfLines(mmad, b, a, flow);
    if (mmad.sparse) {
        AddIndexMarks(mmad, b, columnMarks, flow);
    }
    if (mmad.scaled) {
        AddScaleMarks(mmad, a, rowMarks, flow);
        AddScaleMarks(mmad, b, columnMarks, flow);
    }
    for (int64_t column = 0; column < b.lines && mmad.start == isa::Mmad::Start::Bias; ++column) {
        const Mark mark = flow.In(mmad.bias.space).MarkOf(mmad.bias.address + column * SUM_BYTES, SUM_BYTES);
        columnMarks[column] = mark != CLEAN ? flow.WithOrigin(mark, mmad.bias.space) : columnMarks[column];
    }
    MarkPadding(rowMarks, mmad.m, flow);
    MarkPadding(columnMarks, mmad.n, flow);

    Shadow& c = flow.In(Space::L0C);
    if (mmad.start == isa::Mmad::Start::Keep) {
        Mark unwritten = CLEAN;
        c.ForEachGarbage(
            flow.step.touches[flow.IndexOf(Space::L0C)].extent, [&](int64_t begin, int64_t end, Mark mark) {
                if (mark == UNWRITTEN) {
                    unwritten =
                        unwritten != CLEAN
                            ? unwritten
                            : flow.origins.After(
                                  mark, flow.step.instruction.site.returnAddress, "accumulates", [&](Origin& origin) {
                                      origin.finding = flow.step.Completed(
                                          {FindingKind::Uninitialized,
                                           fmt::format("adds to L0C at {:#x}, which nothing has written", begin),
                                           {},
                                           "give the first Mmad of a tile cmatrixInitVal = true"});
                                  });
                    c.Spoil(ByteExtent::Dense(begin, end - begin), unwritten);
                }
            });
    }
    flow.DefineOutputs();
    ForEachSpoilt(rowMarks, [&](int64_t first, int64_t count, Mark mark) {
        const Axis columns = {mmad.ColumnFractals(), mmad.CColumnStride()};
        c.Spoil(ByteExtent::Of({mmad.c + first * L0C_ROW_BYTES, count * L0C_ROW_BYTES, {columns}}), mark);
    });
    ForEachSpoilt(columnMarks, [&](int64_t first, int64_t count, Mark mark) {
        for (int64_t column = first, width = 0; column < first + count; column += width) {
            width = std::min(first + count, RoundUp(column + 1, FRACTAL_ROWS)) - column;
            const Operand top =
                mmad.c + column / FRACTAL_ROWS * mmad.CColumnStride() + column % FRACTAL_ROWS * SUM_BYTES;
            c.Spoil(ByteExtent::Of({top, width * SUM_BYTES, {Axis{rows, L0C_ROW_BYTES}}}), mark);
        }
    });
}

void Spread(const isa::Fixpipe& fix, const Flow& flow)
{
    const Shadow& sums = flow.In(Space::L0C);
    const std::optional<Operand> scales = fix.quantisation ? fix.quantisation->perColumn : std::nullopt;
    std::vector<Mark> scaleMarks(fix.columns);
    for (int64_t column = 0; column < fix.columns && scales; ++column) {
        const int64_t size = BytesOf(DType::Uint64, 1);
        scaleMarks[column] =
            flow.WithOrigin(flow.In(scales->space).MarkOf(scales->address + column * size, size), scales->space);
    }
    flow.DefineOutputs();
    Shadow& results = flow.In(fix.to.space);
    const int64_t start = flow.OffsetOf(fix.to);
    const int64_t size = BytesOf(fix.to.type, 1);
    // A result in NZ has padding of its own, which is the reader's to crop.
    const bool keepsPadding = fix.to.space == Space::GM && fix.StoresFractals();
    std::array<std::optional<Mark>, UNWRITTEN + 1> stored = {};
    for (int64_t line = 0; line < fix.matrices.count * fix.rows; ++line) {
        const int64_t matrix = line / fix.rows;
        const int64_t from = fix.from.address + matrix * fix.matrices.fromStride + line % fix.rows * fix.fromRowStride;
        const int64_t to = start + matrix * fix.matrices.toStride + line % fix.rows * fix.toRowStride;
        for (int64_t column = 0; column < fix.columns; ++column) {
            const int64_t at = from + column / FRACTAL_ROWS * fix.fromColumnStride + column % FRACTAL_ROWS * SUM_BYTES;
            if (!scales && column % FRACTAL_ROWS == 0 && sums.MarkOf(at, L0C_ROW_BYTES) == CLEAN) {
                column += FRACTAL_ROWS - 1;
            } else if (const Mark mark = std::max(sums.MarkOf(at, SUM_BYTES), scaleMarks[column]); mark != CLEAN) {
                if (!stored[mark]) {
                    stored[mark] = keepsPadding && flow.origins.Of(mark).isPadding
                                       ? CLEAN
                                       : flow.Stored(flow.WithOrigin(mark, Space::L0C), fix.to.space);
                }
                if (stored[mark] == CLEAN) {
                    continue;
                }
                const int64_t place = column / fix.groupColumns * fix.toGroupStride +
                                      BytesOf(fix.to.type, column % fix.groupColumns + 1) - size;
                results.Spoil(ByteExtent::Dense(to + place, size), *stored[mark]);
            }
        }
    }
}

}  // namespace cubelab::check
