#include "tools/data/compare/compare.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>

#include "tools/data/compare/evidence.h"
#include "tools/data/element_type.h"
#include "tools/data/parallel.h"
#include "tools/data/random.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

constexpr int64_t SAMPLES = 256;
constexpr int64_t MAP_LINES = 16;
constexpr int64_t MAP_WIDTH = 64;

// The more particular come first.
constexpr Hypothesis HYPOTHESES[] = {OtherRounding,   OtherLayout, SplitByte,      OtherType,
                                     NeverWritten,    NotFinite,   WrongBlockOfK,  MovedBlock,
                                     ScaledOrShifted, SmallErrors, MisreadOperand, LooksLikePartialSum};

struct Tally {
    int64_t wrong = 0;
    int64_t nans = 0;
    double largestError = 0;
    std::pair<double, int64_t> worst = {-1, 0};  // the error and the negated index, so that the first wins a tie

    void Add(const Tally& other)
    {
        wrong += other.wrong;
        nans += other.nans;
        largestError = std::max(largestError, other.largestError);
        worst = std::max(worst, other.worst);
    }
};

Tally Mark(const Evidence& evidence, int64_t first, int64_t count)
{
    const Tolerance& tolerance = evidence.tolerance;
    std::vector<double> got(count);
    std::vector<double> want(count);
    ReadValues(evidence.got, first, count, got.data());
    ReadValues(evidence.want, first, count, want.data());
    // A double cannot tell all 64-bit integers apart.
    const DType type = evidence.got.Type();
    const bool wide = !IsFloat(type) && Bits(type) == 64 && type == evidence.want.Type();
    const int64_t columns = evidence.GetExtent().columns;
    int64_t rowStart = -columns;
    Mismatch at{};
    Tally tally;
    for (int64_t i = 0; i < count; ++i) {
        const double allowed = tolerance.absolute + tolerance.relative * std::abs(want[i]);
        const double error = std::abs(got[i] - want[i]);
        tally.largestError = std::max(tally.largestError, error);
        if (wide && allowed == 0 ? evidence.got.Data<int64_t>()[first + i] != evidence.want.Data<int64_t>()[first + i]
                                 : !IsClose(got[i], want[i], allowed, tolerance.equalNan)) {
            if (tolerance.slack) {
                // Dividing for each element would take longer than all the rest.
                if (first + i >= rowStart + columns) {
                    at = evidence.At(first + i);
                    rowStart = first + i - at.column;
                }
                at = {at.batch, at.row, first + i - rowStart, got[i], want[i]};
                if (IsClose(got[i], want[i], allowed + tolerance.slack(at), false)) {
                    continue;
                }
            }
            evidence.marks.Data<uint8_t>()[first + i] = 1;
            tally.Add({1,
                       std::isnan(got[i]) || std::isnan(want[i]) ? 1 : 0,
                       0,
                       {std::isnan(error) ? INFINITY : error, -(first + i)}});
        }
    }
    return tally;
}

Tally MarkAll(const Evidence& evidence)
{
    Tally tally;
    std::mutex mutex;
    ParallelFor(evidence.got.Count(), PART_ELEMENTS / 16, [&](int64_t first, int64_t end) {
        const Tally part = Mark(evidence, first, end - first);
        const std::scoped_lock lock(mutex);
        tally.Add(part);
    });
    return tally;
}

std::vector<Mismatch> Sample(const Evidence& evidence)
{
    const int64_t stride = DivideUp(evidence.wrong, SAMPLES);
    std::vector<Mismatch> samples;
    for (int64_t index = 0, seen = 0, next = 0; seen < evidence.wrong; ++index) {
        if (evidence.IsWrong(index) && seen++ == next) {
            samples.push_back(evidence.At(index));
            next = std::ssize(samples) * stride + static_cast<int64_t>(Scramble(index) % stride);
        }
    }
    return samples;
}

int64_t TileSide(int64_t length, int64_t preferred, int64_t most)
{
    int64_t side = preferred > 0 ? preferred : 16;
    while (DivideUp(length, side) > most) {
        side *= 2;
    }
    return side;
}

TileMap MapOf(const Evidence& evidence, int64_t batch)
{
    const auto [rows, columns, batches] = evidence.GetExtent();
    TileMap map = {batch, TileSide(rows, evidence.known.tile.rows, MAP_LINES),
                   TileSide(columns, evidence.known.tile.columns, MAP_WIDTH)};
    for (int64_t top = 0; top < rows; top += map.tileRows) {
        std::string& line = map.lines.emplace_back();
        for (int64_t left = 0; left < columns; left += map.tileColumns) {
            const int64_t height = std::min(map.tileRows, rows - top);
            const int64_t width = std::min(map.tileColumns, columns - left);
            int64_t wrong = 0;
            for (int64_t row = top; row < top + height; ++row) {
                const uint8_t* marks = evidence.marks.Data<uint8_t>() + evidence.marks.IndexOf(batch, row, left);
                wrong += std::count(marks, marks + width, 1);
            }
            line += wrong == 0 ? '.' : wrong * 10 >= height * width * 9 ? '#' : 'x';
        }
    }
    return map;
}

void RequireOperands(const Extent& a, const Extent& b, const Extent& c)
{
    const auto serves = [&](const Extent& operand) { return operand.batches == 1 || operand.batches == c.batches; };
    if (a.rows != c.rows || a.columns != b.rows || b.columns != c.columns || !serves(a) || !serves(b)) {
        Refuse("A of {} and B of {} do not give a result of {}", ToString(a), ToString(b), ToString(c));
    }
}

Cause Diagnose(const Evidence& evidence)
{
    for (const Hypothesis hypothesis : HYPOTHESES) {
        if (const std::optional<Cause> cause = hypothesis(evidence)) {
            return *cause;
        }
    }
    return {"unknown",
            fmt::format("no known mistake fits (tried: layouts, types, moved or unwritten tiles, scaling, rounding{})",
                        evidence.known.a == nullptr ? "" : ", blocks of K, layouts of A and B")};
}

std::string ToString(const Mismatch& at, const Extent& extent)
{
    return fmt::format("[{}{}, {}]: got {:.9g}, want {:.9g}", extent.batches == 1 ? "" : fmt::format("{}, ", at.batch),
                       at.row, at.column, at.got, at.want);
}

}  // namespace

Comparison Compare(const Matrix& got, const Matrix& want, const Tolerance& tolerance, const Circumstances& known)
{
    if (got.GetExtent() != want.GetExtent()) {
        Refuse("a matrix of {} cannot be compared with one of {}", ToString(got.GetExtent()),
               ToString(want.GetExtent()));
    }
    if (known.a != nullptr) {
        RequireOperands(known.a->GetExtent(), known.b->GetExtent(), got.GetExtent());
    }
    Evidence evidence = {got, want, tolerance, known, {DType::Uint8, got.GetExtent()}};
    const Tally tally = MarkAll(evidence);
    Comparison comparison = {got.GetExtent(), tally.wrong, tally.nans, tally.largestError};
    if (tally.wrong > 0) {
        evidence.wrong = tally.wrong;
        evidence.nans = tally.nans;
        evidence.samples = Sample(evidence);
        comparison.first = evidence.samples.front();
        comparison.worst = evidence.At(-tally.worst.second);
        comparison.map = MapOf(evidence, comparison.first.batch);
        comparison.cause = Diagnose(evidence);
    }
    return comparison;
}

bool AreEqual(const Matrix& first, const Matrix& second)
{
    return MarkAll({first, second, {.equalNan = true}, {}, {DType::Uint8, first.GetExtent()}}).wrong == 0;
}

std::string Describe(const Comparison& comparison)
{
    const int64_t count = comparison.extent.Count();
    const TileMap& map = comparison.map;
    std::string text =
        fmt::format("{} of {} elements differ ({:.3g}%){}\n", comparison.wrong, count, 100.0 * comparison.wrong / count,
                    comparison.nans > 0 ? fmt::format(", {} of them with a NaN", comparison.nans) : "");
    text += fmt::format("  cause  {}\n  first  {}\n  worst  {}\n", comparison.cause.message,
                        ToString(comparison.first, comparison.extent), ToString(comparison.worst, comparison.extent));
    text += fmt::format("  tiles  of {}x{}{}: . right, x partly wrong, # wrong\n", map.tileRows, map.tileColumns,
                        comparison.extent.batches == 1 ? "" : fmt::format(" in batch {}", map.batch));
    for (size_t line = 0; line < map.lines.size(); ++line) {
        text += fmt::format("{:>7}  {}\n", line * map.tileRows, map.lines[line]);
    }
    return text;
}

}  // namespace cubelab::data
