// Mistakes that change values where they are.
#include <algorithm>
#include <cstring>
#include <map>

#include "tools/data/compare/evidence.h"
#include "tools/data/compare/typical_size.h"
#include "tools/data/element_type.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

/// Fewer differences than this fit a pattern by chance.
constexpr int64_t CONVINCING = 8;

/// Rounds single values to a type.
class Rounder {
public:
    explicit Rounder(DType type) : cell_(type, {1, 1}) {}

    double Nearest(double value) const
    {
        value = IsFloat(cell_.Type()) ? value : std::nearbyint(value);
        WriteValues(cell_, 0, 1, &value);
        return ValueAt(cell_, 0);
    }

    bool AreNeighbours(double a, double b) const
    {
        const double between = Nearest((a + b) / 2);
        return Nearest(a) == a && Nearest(b) == b && (between == a || between == b) && std::isfinite(a - b);
    }

private:
    Matrix cell_;
};

std::string Span(std::string_view what, int64_t first, int64_t last)
{
    return first == last ? fmt::format("{} {}", what, first) : fmt::format("{}s {} to {}", what, first, last);
}

/// The smallest rectangle around the wrong elements that are above `endRow`.
struct Box {
    Box(const Evidence& evidence, int64_t endRow)
    {
        const Extent& extent = evidence.GetExtent();
        for (int64_t line = 0; line < extent.batches * extent.rows; ++line) {
            const std::string_view marks = evidence.marks.View().substr(line * extent.columns, extent.columns);
            if (const int64_t row = line % extent.rows; row < endRow && marks.find('\1') != std::string_view::npos) {
                top = std::min(top, row);
                bottom = std::max(bottom, row);
                left = std::min<int64_t>(left, marks.find('\1'));
                right = std::max<int64_t>(right, marks.rfind('\1'));
            }
        }
    }

    int64_t top = INT64_MAX;
    int64_t bottom = -1;
    int64_t left = INT64_MAX;
    int64_t right = -1;
};

bool SameValue(double a, double b) { return IsClose(a, b, 0, true); }

/// The first of the rows at the end that hold nothing but `fill`.
int64_t FilledTail(const Evidence& evidence, double fill)
{
    const Extent& extent = evidence.GetExtent();
    std::vector<double> values(extent.columns);
    for (int64_t row = extent.rows; row > 0; --row) {
        ReadValues(evidence.got, evidence.got.IndexOf(evidence.samples[0].batch, row - 1, 0), extent.columns,
                   values.data());
        if (!std::ranges::all_of(values, [&](double value) { return SameValue(value, fill); })) {
            return row;
        }
    }
    return 0;
}

}  // namespace

std::optional<Cause> NeverWritten(const Evidence& evidence)
{
    const double fill = evidence.samples[0].got;
    if (std::isinf(fill) || (evidence.wrong == 1 && fill != 0 && !std::isnan(fill)) ||
        !evidence.EveryWrong([&](const Mismatch& at) { return SameValue(at.got, fill) && std::isfinite(at.want); })) {
        return std::nullopt;
    }
    if (fill == 0 && evidence.wrong >= CONVINCING &&
        evidence.Every([&](const Mismatch& at) { return evidence.Holds(at, std::max(at.want, 0.0)); })) {
        return Cause{"relu", "every negative element is 0, as after a ReLU"};
    }
    if (evidence.EveryWrong([&](const Mismatch& at) { return at.want / fill > 1; }) && fill != 0 &&
        evidence.Every([&](const Mismatch& at) { return at.got / fill <= 1; })) {
        return Cause{"saturated", fmt::format("the result saturates at {}", fill)};
    }
    const Extent& extent = evidence.GetExtent();
    const int64_t tail = FilledTail(evidence, fill);
    const Box box(evidence, tail);
    const bool columnTail = box.top == 0 && box.bottom == tail - 1 && box.left > 0 && box.right == extent.columns - 1;
    std::string where = tail < extent.rows ? Span("row", tail, extent.rows - 1) : "";
    if (box.bottom >= 0) {
        where += where.empty() ? "" : " and ";
        where += (columnTail ? "" : Span("row", box.top, box.bottom) + ", ") + Span("column", box.left, box.right);
    }
    const bool onlyTail = tail > 0 && (box.bottom < 0 || columnTail);
    return Cause{"unwritten", fmt::format("{} never written: every wrong element is {}, in {}",
                                          onlyTail    ? "the tail was"
                                          : tail == 0 ? "the matrix was"
                                                      : "a part was",
                                          fill, where)};
}

std::optional<Cause> OtherType(const Evidence& evidence)
{
    const DType stated = evidence.got.Type();
    const int64_t bytes = ElementBytes(stated);
    for (size_t i = 0; i < std::size(DTYPES) && evidence.wrong >= CONVINCING; ++i) {
        const Matrix cell(static_cast<DType>(i), {1, 1});
        const auto fits = [&](const Mismatch& at) {
            std::memcpy(cell.Data(), evidence.got.Data() + evidence.IndexOf(at) * bytes, bytes);
            return IsClose(ValueAt(cell, 0), at.want,
                           std::max(UnitRoundoff(cell.Type()) * std::abs(at.want), evidence.Allowed(at, at.want)),
                           false);
        };
        if (cell.Type() != stated && Bits(cell.Type()) == Bits(stated) && evidence.Every(fits)) {
            return Cause{"type", fmt::format("its bits are {}, not {}", NameOf(cell.Type()), NameOf(stated))};
        }
    }
    return std::nullopt;
}

std::optional<Cause> OtherRounding(const Evidence& evidence)
{
    const Rounder rounder(evidence.got.Type());
    if (!evidence.EveryWrong([&](const Mismatch& at) { return rounder.AreNeighbours(at.got, at.want); })) {
        return std::nullopt;
    }
    const auto say = [](std::string_view more) {
        return Cause{"rounding", fmt::format("rounding only: every difference is one code apart{}", more)};
    };
    const auto all = [&](const auto& fits) { return evidence.wrong >= CONVINCING && evidence.EveryWrong(fits); };
    const auto gotIsEven = [&](const Mismatch& at) { return rounder.Nearest((at.got + at.want) / 2) == at.got; };
    const auto gotIsLarger = [](const Mismatch& at) { return std::abs(at.got) > std::abs(at.want); };
    const Matrix* source = evidence.known.unrounded;
    if (source != nullptr && evidence.EveryWrong([&](const Mismatch& at) {
            return ValueAt(*source, evidence.IndexOf(at)) == (at.got + at.want) / 2;
        })) {
        return say(" and on a tie, which the two round different ways");
    }
    // Where one side rounds ties to even, it has the even code in every difference.
    for (const bool even : {true, false}) {
        if (source == nullptr && all([&](const Mismatch& at) { return gotIsEven(at) == even; })) {
            return say(fmt::format(
                " and looks to be on a tie: {} always has the even code, so the other side rounds ties another way",
                even ? "the result" : "the reference"));
        }
    }
    return say(all(std::not_fn(gotIsLarger)) ? ", and the result is nearer to zero, as if it were truncated"
               : all(gotIsLarger)            ? ", and the reference is nearer to zero, as if it were truncated"
                                             : "");
}

std::optional<Cause> SmallErrors(const Evidence& evidence)
{
    constexpr int FACTOR = 8;
    for (const DType type : {DType::Bf16, DType::Fp16}) {
        const Rounder rounder(type);
        if (Bits(evidence.got.Type()) > 16 && IsFloat(evidence.got.Type()) && evidence.wrong >= CONVINCING &&
            evidence.Every([&](const Mismatch& at) {
                return rounder.Nearest(at.got) == at.got && evidence.Holds(at, rounder.Nearest(at.want));
            })) {
            return Cause{"rounding", fmt::format("rounding only: it has been through {}", NameOf(type))};
        }
    }
    if (evidence.EveryWrong([&](const Mismatch& at) {
            return IsClose(at.got, at.want, FACTOR * evidence.Allowed(at, at.want), false);
        })) {
        return Cause{"rounding",
                     fmt::format("rounding only: every difference is within {} times the tolerance", FACTOR)};
    }
    const TypicalSize sizes(evidence.want);
    if (IsFloat(evidence.got.Type()) && evidence.wrong * 10 >= evidence.got.Count() &&
        evidence.EveryWrong([&](const Mismatch& at) {
            // Rounding the operands to 10 bits moves a sum by this much of its typical size.
            const double noise =
                2 * FACTOR * UnitRoundoff(DType::Fp16) * sizes.At(at.batch, at.row, at.column, at.want);
            return IsClose(at.got, at.want, noise + evidence.Allowed(at, at.want), false);
        })) {
        return Cause{"rounding",
                     "rounding only: the differences are small and everywhere, as when operands or partial sums are "
                     "rounded to fp16 or HF32"};
    }
    return std::nullopt;
}

std::optional<Cause> ScaledOrShifted(const Evidence& evidence)
{
    if (evidence.wrong < CONVINCING) {
        return std::nullopt;
    }
    const Mismatch largest =
        std::ranges::max(evidence.samples, {}, [](const Mismatch& at) { return std::abs(at.want); });
    const double factor = largest.got / largest.want;
    const auto scaled = [&](const Mismatch& at) {
        return IsClose(at.got, factor * at.want, 2 * (1 + std::abs(factor)) * evidence.Allowed(at, at.want), false);
    };
    if (!IsClose(factor, 1, 8 * evidence.Allowed(largest, largest.want) / std::abs(largest.want), false) &&
        evidence.EveryWrong(scaled)) {
        return Cause{"scaled",
                     fmt::format("the wrong elements are {:.3g} times the right ones{}", factor,
                                 std::abs(factor - 2) < 0.01 ? ", as if written twice with atomic add on" : "")};
    }
    std::map<int64_t, Mismatch> firstOfColumn;
    const auto shifted = [&](const Mismatch& at) {
        const Mismatch& first = firstOfColumn.try_emplace(at.column, at).first->second;
        const double allowed = evidence.Allowed(at, std::abs(at.got) + std::abs(at.want)) +
                               evidence.Allowed(first, std::abs(first.got) + std::abs(first.want));
        return IsClose(at.got - at.want, first.got - first.want, allowed, false);
    };
    const auto large = [&](const Mismatch& at) {
        return std::abs(at.got - at.want) > 8 * evidence.Allowed(at, at.want);
    };
    if (std::ranges::any_of(evidence.samples, large) && evidence.EveryWrong(shifted) &&
        evidence.wrong >= 4 * std::ssize(firstOfColumn)) {
        return Cause{"bias", "each column is off by a constant, as when a bias is missing, doubled or misplaced"};
    }
    return std::nullopt;
}

std::optional<Cause> NotFinite(const Evidence& evidence)
{
    if (evidence.EveryWrong([](const Mismatch& at) { return std::isnan(at.want); })) {
        return Cause{"nan", "the reference has NaN there, which equals nothing"};
    }
    if (evidence.EveryWrong([](const Mismatch& at) { return std::isinf(at.got) || std::isinf(at.want); })) {
        return Cause{"overflow", fmt::format("one side is infinite wherever they differ: {} overflows",
                                             NameOf(evidence.got.Type()))};
    }
    if (evidence.EveryWrong([](const Mismatch& at) { return !std::isfinite(at.got) || !std::isfinite(at.want); })) {
        return Cause{"nan", "every difference is a NaN or an infinity"};
    }
    return std::nullopt;
}

}  // namespace cubelab::data
