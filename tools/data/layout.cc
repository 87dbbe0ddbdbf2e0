#include "tools/data/layout.h"

#include <algorithm>

#include "model/chip/hardware.h"
#include "tools/data/element_type.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

constexpr int64_t SCALE_PAIR = 2;
constexpr int64_t LARGEST_C0 = 1 << 16;

enum class Piece : uint8_t { Line, C0, Pair };
enum class Band : uint8_t { Line, Fractal, All };

struct Rule {
    std::string_view name;
    bool transposed;
    Piece piece;
    Band band;
};

constexpr Rule RULES[LAYOUT_COUNT] = {
    {"nd", false, Piece::Line, Band::All},
    {"dn", true, Piece::Line, Band::All},
    {"nz", false, Piece::C0, Band::All},
    {"zn", true, Piece::C0, Band::All},
    {"zz", false, Piece::C0, Band::Fractal},
    {"nn", true, Piece::C0, Band::Fractal},
    {"scale_a_nd", false, Piece::Pair, Band::Line},
    {"scale_a_dn", false, Piece::Pair, Band::All},
    {"scale_b_nd", true, Piece::Pair, Band::All},
    {"scale_b_dn", true, Piece::Pair, Band::Line},
};

struct Spelling {
    std::string_view name;
    Layout layout;
};

// CATLASS puts the order within a fractal first, in lower case, where Ascend C puts it last. So these two, in this
// letter case alone, mean the opposite of what they spell.
constexpr Spelling EXACT_SPELLINGS[] = {{"zN", Layout::Nz}, {"nZ", Layout::Zn}};

constexpr Spelling OTHER_SPELLINGS[] = {
    {"rowmajor", Layout::Nd},     {"row-major", Layout::Nd},    {"row_major", Layout::Nd},  {"columnmajor", Layout::Dn},
    {"column-major", Layout::Dn}, {"column_major", Layout::Dn}, {"fractal_nz", Layout::Nz},
};

const Rule& RuleOf(Layout layout) { return RULES[static_cast<int>(layout)]; }

}  // namespace

std::string_view Name(Layout layout) { return RuleOf(layout).name; }

Layout FindLayout(std::string_view name)
{
    // Without a namespace, as in layout::zN.
    const std::string_view bare = name.substr(name.rfind(':') + 1);
    const std::string lower = LowerCase(bare);
    if (const auto* exact = std::ranges::find(EXACT_SPELLINGS, bare, &Spelling::name);
        exact != std::end(EXACT_SPELLINGS)) {
        return exact->layout;
    }
    if (const auto* other = std::ranges::find(OTHER_SPELLINGS, lower, &Spelling::name);
        other != std::end(OTHER_SPELLINGS)) {
        return other->layout;
    }
    const auto* found = std::ranges::find(RULES, lower, &Rule::name);
    if (found == std::end(RULES)) {
        Refuse(
            "unknown layout '{}'; the layouts are nd (RowMajor), dn (ColumnMajor), nz (zN), zn (nZ), zz and nn, and "
            "for MX scales also scale_a_nd, scale_a_dn, scale_b_nd and scale_b_dn",
            name);
    }
    return static_cast<Layout>(found - RULES);
}

bool IsTransposed(Layout layout) { return RuleOf(layout).transposed; }

// Each layout is beside its transpose.
Layout TransposeOf(Layout layout) { return static_cast<Layout>(static_cast<int>(layout) ^ 1); }

bool IsFractal(Layout layout) { return RuleOf(layout).piece == Piece::C0; }

void RequireC0(int64_t c0, Layout layout)
{
    if (c0 != 0 && (!IsFractal(layout) || c0 < 0 || c0 > LARGEST_C0 || c0 % 2 != 0)) {
        Refuse("C0 is an even number up to {}, for the layouts nz, zn, zz and nn", LARGEST_C0);
    }
}

int64_t Format::GetC0() const { return c0 != 0 ? c0 : type == DType::Fp8E8M0 ? SCALE_PAIR : C0(type); }

Extent Format::Padded() const
{
    const Lines lines(*this);
    return lines.transposed ? Extent{lines.paddedLength, lines.paddedCount, extent.batches}
                            : Extent{lines.paddedCount, lines.paddedLength, extent.batches};
}

int64_t Format::Bytes() const
{
    if (extent.Count() == 0) {
        return 0;
    }
    if (const Lines lines(*this); Bits(type) == 4 && lines.piece % 2 == 1 && extent.Count() > lines.piece) {
        Refuse("{} has {} of {} elements, so every other one starts in the middle of a byte; make that count even",
               ToString(*this), lines.transposed ? "columns" : "rows", lines.piece);
    }
    return BytesOf(type, Padded().Count());
}

std::vector<int64_t> Format::DeviceShape() const
{
    const Lines lines(*this);
    const int64_t pieces = lines.paddedLength / lines.piece;
    const Rule& rule = RuleOf(layout);
    if (rule.piece == Piece::Line) {
        return {lines.count, lines.length};
    }
    const int64_t groups = rule.piece == Piece::C0 ? lines.paddedCount / FRACTAL_ROWS : lines.count;
    std::vector<int64_t> shape = rule.band == Band::All ? std::vector{pieces, groups} : std::vector{groups, pieces};
    if (rule.piece == Piece::C0) {
        shape.push_back(FRACTAL_ROWS);
    }
    shape.push_back(lines.piece);
    return shape;
}

std::pair<DType, std::vector<int64_t>> Format::DeviceArray() const
{
    std::vector<int64_t> shape = DeviceShape();
    if (Bits(type) != 4) {
        return {type, shape};
    }
    shape.back() = DivideUp(shape.back(), 2);
    return {DType::Uint8, shape};
}

std::string ToString(const Format& format)
{
    return fmt::format("{} {} {}", NameOf(format.type), ToString(format.extent), Name(format.layout));
}

Lines::Lines(const Format& format)
{
    const Rule& rule = RuleOf(format.layout);
    transposed = rule.transposed;
    count = transposed ? format.extent.columns : format.extent.rows;
    length = transposed ? format.extent.rows : format.extent.columns;
    piece = rule.piece == Piece::Line ? std::max<int64_t>(length, 1)
            : rule.piece == Piece::C0 ? format.GetC0()
                                      : SCALE_PAIR;
    paddedCount = rule.piece == Piece::C0 ? RoundUp(count, FRACTAL_ROWS) : count;
    paddedLength = RoundUp(length, piece);
    band = rule.band == Band::Line ? 1 : rule.band == Band::Fractal ? FRACTAL_ROWS : std::max<int64_t>(paddedCount, 1);
}

std::pair<int64_t, int64_t> Lines::ElementAt(int64_t offset) const
{
    const int64_t inBand = offset % (band * paddedLength);
    const int64_t line = offset / (band * paddedLength) * band + inBand / piece % band;
    const int64_t at = inBand / (band * piece) * piece + inBand % piece;
    return transposed ? std::pair(at, line) : std::pair(line, at);
}

}  // namespace cubelab::data
