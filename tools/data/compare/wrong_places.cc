// Mistakes that leave the right values in the wrong places.
#include <algorithm>

#include "model/chip/hardware.h"
#include "tools/data/compare/evidence.h"
#include "tools/data/compare/shuffled_axes.h"
#include "tools/data/element_type.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

/// A way to store one matrix.
struct Order {
    Cause cause;
    std::function<int64_t(int64_t row, int64_t column)> offsetOf;
};

Format FormatOf(const Evidence& evidence)
{
    return evidence.known.gotFormat.value_or(Format{evidence.got.Type(), evidence.GetExtent()});
}

auto OffsetsIn(const Format& format)
{
    return [lines = Lines(format)](int64_t row, int64_t column) { return lines.OffsetOf(row, column); };
}

/// The elements of `got` in the order of its file, with the padding.
class Stored {
public:
    explicit Stored(const Evidence& evidence) : elements_(&evidence.got)
    {
        const Format format = FormatOf(evidence);
        perBatch_ = format.Padded().Count() / format.extent.batches;
        if (const Buffer* bytes = evidence.known.gotBytes; bytes != nullptr) {
            elements_ = &copy_.emplace(Unpack(bytes->Data(), {format.type, {1, format.Padded().Count()}}));
        } else if (format.layout != Layout::Nd) {
            elements_ =
                &copy_.emplace(Unpack(Pack(evidence.got, format).Data(), {format.type, {1, format.Padded().Count()}}));
        }
    }

    /// True if the value that `at` should have is at `offset` of its batch.
    bool Has(const Evidence& evidence, const Mismatch& at, int64_t offset) const
    {
        return offset >= 0 && offset < perBatch_ &&
               IsClose(ValueAt(*elements_, at.batch * perBatch_ + offset), at.want, evidence.Allowed(at, at.want),
                       true);
    }

private:
    std::optional<Matrix> copy_;
    const Matrix* elements_;
    int64_t perBatch_;
};

std::string Spelled(Layout layout)
{
    constexpr std::string_view NAMES[] = {"ND", "DN", "NZ", "ZN", "Zz", "Nn"};
    return std::string(layout <= Layout::Nn ? NAMES[static_cast<int>(layout)] : Name(layout));
}

Cause CauseOf(const Format& found, const Format& expected)
{
    const std::string c0 =
        !IsFractal(found.layout) || found.GetC0() == expected.GetC0()
            ? ""
            : fmt::format("packed with C0 {}; {} needs {}", found.GetC0(), NameOf(found.type), expected.GetC0());
    if (found.layout == expected.layout) {
        return {"c0", "it was " + c0};
    }
    const std::string order = fmt::format("it is in {} order, not {}", Spelled(found.layout), Spelled(expected.layout));
    const std::string also = c0.empty() ? "" : ", and " + c0;
    if (expected.layout <= Layout::Nn && found.layout == TransposeOf(expected.layout)) {
        return {
            "transposed",
            order + (IsTransposed(expected.layout) ? ": it was not transposed at all" : ": it is transposed") + also};
    }
    const bool rowBlocksFirst = found.layout == Layout::Zz && expected.layout == Layout::Nz;
    return {"layout", order + (rowBlocksFirst ? ": its row blocks are outermost" : "") + also};
}

void AddLayouts(const Format& expected, std::vector<Order>& orders)
{
    for (const int64_t c0 : {expected.GetC0(), C0(expected.type), 16L, 32L, 8L, 64L}) {
        // Another layout may give the same order for this shape, so the expected one is first.
        for (int i = -1; i < LAYOUT_COUNT; ++i) {
            const Format found = {expected.type, expected.extent, i < 0 ? expected.layout : static_cast<Layout>(i), c0};
            if (found.layout <= Layout::Nn || expected.type == DType::Fp8E8M0) {
                orders.push_back({CauseOf(found, expected), OffsetsIn(found)});
            }
        }
    }
}

/// The four axes of an NZ matrix, in any order.
void AddPermutations(const Format& expected, std::vector<Order>& orders)
{
    const Format nz = {expected.type, expected.extent, Layout::Nz, expected.c0};
    for (const ShuffledAxes& shuffle : ShufflesOf(nz)) {
        orders.push_back({shuffle.cause, [shuffle, inNz = OffsetsIn(nz)](int64_t row, int64_t column) {
                              return shuffle.FromNz(inNz(row, column));
                          }});
    }
}

/// Values that are equal by chance say nothing.
bool Varied(const Evidence& evidence)
{
    return evidence.wrong >= 8 && std::ranges::any_of(evidence.samples, [&](const Mismatch& at) {
               return at.got != evidence.samples[0].got && !std::isnan(at.got);
           });
}

}  // namespace

std::optional<Cause> OtherLayout(const Evidence& evidence)
{
    const Format expected = FormatOf(evidence);
    const Stored stored(evidence);
    std::vector<Order> orders;
    AddLayouts(expected, orders);
    AddPermutations(expected, orders);
    if (Bits(expected.type) == 4) {
        orders.push_back(
            {{"nibbles", "the halves of each byte are swapped; the first element belongs in the low half"},
             [offsets = OffsetsIn(expected)](int64_t row, int64_t column) { return offsets(row, column) ^ 1; }});
    }
    for (const Order& order : orders) {
        const auto fits = [&](const Mismatch& at) {
            return stored.Has(evidence, at, order.offsetOf(at.row, at.column));
        };
        if (evidence.nans < evidence.wrong && evidence.Every(fits)) {
            return order.cause;
        }
    }
    return std::nullopt;
}

std::optional<Cause> SplitByte(const Evidence& evidence)
{
    const Format format = FormatOf(evidence);
    if (Bits(format.type) != 4 || !Varied(evidence)) {
        return std::nullopt;
    }
    const int64_t across = IsTransposed(format.layout) ? 0 : 1;
    const Extent& extent = evidence.GetExtent();
    for (const int64_t shift : {-1, 1}) {
        // The element at the end of a tile comes from beyond it, so it may be anything.
        const auto shifted = std::ranges::count_if(evidence.samples, [&](const Mismatch& at) {
            const int64_t row = at.row + shift * (1 - across);
            const int64_t column = at.column + shift * across;
            return row >= 0 && row < extent.rows && column >= 0 && column < extent.columns &&
                   at.got == ValueAt(evidence.want, evidence.want.IndexOf(at.batch, row, column));
        });
        if (shifted * 5 >= std::ssize(evidence.samples) * 4) {
            return Cause{"nibbles",
                         fmt::format("the wrong elements are one place {}, as when a tile starts in the middle of a "
                                     "byte; split {} at even elements only",
                                     shift < 0 ? "late" : "early", NameOf(format.type))};
        }
    }
    return std::nullopt;
}

std::optional<Cause> MovedBlock(const Evidence& evidence)
{
    if (!Varied(evidence)) {
        return std::nullopt;
    }
    const Extent& extent = evidence.GetExtent();
    const auto comesFrom = [&](const Mismatch& at, int64_t down, int64_t across) {
        const int64_t row = at.row + down;
        const int64_t column = at.column + across;
        return row >= 0 && row < extent.rows && column >= 0 && column < extent.columns &&
               evidence.Holds(at, ValueAt(evidence.want, evidence.want.IndexOf(at.batch, row, column)));
    };
    const Mismatch& first = evidence.samples[0];
    for (int64_t down = -(first.row / FRACTAL_ROWS * FRACTAL_ROWS); first.row + down < extent.rows;
         down += FRACTAL_ROWS) {
        for (int64_t across = -(first.column / 8 * 8); first.column + across < extent.columns; across += 8) {
            if ((down != 0 || across != 0) && evidence.EveryWrong([&](const Mismatch& at) {
                    return comesFrom(at, down, across) || comesFrom(at, -down, -across);
                })) {
                return Cause{
                    "moved",
                    fmt::format("a tile is in the wrong place: [{}, {}] holds what belongs at [{}, {}], and the "
                                "other wrong elements are as far from theirs",
                                first.row, first.column, first.row + down, first.column + across)};
            }
        }
    }
    return std::nullopt;
}

}  // namespace cubelab::data
