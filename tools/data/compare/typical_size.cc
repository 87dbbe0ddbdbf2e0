#include "tools/data/compare/typical_size.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

#include "tools/data/convert.h"
#include "tools/data/parallel.h"
#include "tools/data/random.h"

namespace cubelab::data {
namespace {

constexpr int32_t BINADE = 16;
constexpr int LEVEL_SHIFT = 48;  // leaves a double's exponent, and four bits of its mantissa
constexpr int32_t LEVELS = 1 << 15;
constexpr int32_t NO_SUMS = INT32_MIN / 4;  // the level of a line that has none
constexpr int32_t WINDOW = 4 * BINADE;      // holds about 85% of a matmul's magnitudes

constexpr int64_t MATRIX_SAMPLE = 1 << 15;
constexpr int64_t LINE_SAMPLE = 32;
constexpr int64_t MOST_TRIED_IN_LINE = 512;
constexpr int64_t LEAST_IN_LINE = 8;
constexpr int32_t LINE_DOUBT = 2 * BINADE;  // a line's sample can be this much too small by chance
constexpr size_t SEVERAL = 8;
constexpr double DEEPEST_TAIL = 0.28;  // SiLU goes down to -0.278, and GELU to -0.17
constexpr double CHANCE = 1e-6;

int32_t LevelOf(double value) { return std::bit_cast<uint64_t>(std::abs(value)) >> LEVEL_SHIFT; }

double MagnitudeOf(int32_t level)
{
    return std::bit_cast<double>(static_cast<uint64_t>(std::clamp(level, 0, LEVELS - BINADE - 1)) << LEVEL_SHIFT);
}

/// An eighth are above it. In a small sample, that is much steadier than the median.
int32_t UpperLevel(std::span<int32_t> levels)
{
    const auto at = levels.begin() + (levels.size() - 1 - levels.size() / 8);
    std::ranges::nth_element(levels, at);
    return *at;
}

/// A step that visits all of `length` places, and spreads the first few evenly.
int64_t SpreadingStep(int64_t length)
{
    int64_t step = length * 5 / 13 + 1;
    while (std::gcd(step, length) != 1) {
        ++step;
    }
    return step;
}

/// `levelAt` gives none for an element that is no sum. A line with too few to judge is taken to be as usual.
template <class LevelAt>
int32_t LevelOfLine(int64_t length, int64_t step, const LevelAt& levelAt)
{
    int32_t levels[LINE_SAMPLE];
    size_t found = 0;
    for (int64_t tried = 0, at = 0; tried < std::min(length, MOST_TRIED_IN_LINE) && found < LINE_SAMPLE; ++tried) {
        if (const std::optional<int32_t> level = levelAt(at)) {
            levels[found++] = *level;
        }
        at += at + step < length ? step : step - length;
    }
    if (found < LEAST_IN_LINE) {
        return found == 0 ? NO_SUMS : 0;
    }
    const int32_t level = UpperLevel({levels, found});
    return level < 0 && level > -LINE_DOUBT ? 0 : level;
}

/// Those of the ascending `levels` from `lowest` up to `end`.
std::span<const int32_t> Between(std::span<const int32_t> levels, int32_t lowest, int32_t end)
{
    return {std::ranges::lower_bound(levels, lowest), std::ranges::lower_bound(levels, end)};
}

/// The fullest window of the ascending `levels`, the lowest of equals.
std::span<const int32_t> FullestWindow(std::span<const int32_t> levels)
{
    std::span<const int32_t> fullest;
    for (auto first = levels.begin(), end = first; first != levels.end(); ++first) {
        end = std::find_if(end, levels.end(), [&](int32_t level) { return level >= *first + WINDOW; });
        fullest = end - first > std::ssize(fullest) ? std::span(first, end) : fullest;
    }
    return fullest;
}

/// The first stretch between `small` and `end` that has less than a quarter of its density.
std::optional<int32_t> FindGap(std::span<const int32_t> levels, std::span<const int32_t> small, int32_t end)
{
    for (int32_t first = small.back() + 1; first < end; first += BINADE) {
        if (8 * Between(levels, first, first + WINDOW / 2).size() < small.size()) {
            return std::min(first + WINDOW / 2, end);
        }
    }
    return std::nullopt;
}

int32_t Middle(std::span<const int32_t> levels) { return levels[(levels.size() - 1) / 2]; }

/// True if `small` is too many to be sums of `bulk` that cancelled. A share x of those is below x times their size.
bool IsBeyondChance(std::span<const int32_t> small, std::span<const int32_t> bulk)
{
    const double expected = std::ssize(bulk) * std::exp2(static_cast<double>(small.back() - Middle(bulk)) / BINADE);
    const double count = std::ssize(small);
    return count > expected && count * (std::log(expected / count) + 1) - expected < std::log(CHANCE);
}

}  // namespace

TypicalSize::TypicalSize(const Matrix& reference) : reference_(reference), isConstant_(LEVELS)
{
    const int64_t count = reference.Count();
    std::vector<int64_t> sample(std::min(count, MATRIX_SAMPLE));
    for (int64_t i = 0; i < std::ssize(sample); ++i) {
        sample[i] = count <= MATRIX_SAMPLE ? i : static_cast<int64_t>(Scramble(i) % count);
    }
    FindTail(sample);
    FindConstants(sample);
    std::erase_if(sample, [&](int64_t index) { return !IsSum(ValueAt(reference, index)); });
    if (sample.empty()) {
        return;
    }
    std::vector<Level> levels;
    for (const int64_t index : sample) {
        levels.push_back(LevelOf(ValueAt(reference, index)));
    }
    usual_ = UpperLevel(levels);
    MeasureLines();
    FindPopulations(sample);
}

double TypicalSize::At(int64_t batch, int64_t row, int64_t column, double value) const
{
    if (!std::isfinite(value)) {
        return 0;
    }
    if (populations_.empty() || (!IsCutOff(value) && !IsSum(value))) {
        return std::abs(value);
    }
    const Level lines = LevelOfLines(batch, row, column, value);
    const auto own = std::find_if(populations_.begin(), populations_.end() - 1, [&](const Population& population) {
        return !IsCutOff(value) && LevelOf(value) - lines >= population.lowest;
    });
    return MagnitudeOf(lines + own->peak);
}

double TypicalSize::Usual() const { return populations_.empty() ? 0 : MagnitudeOf(usual_ + populations_.back().peak); }

/// After a GELU or a SiLU many values are negative, but none of the large ones.
void TypicalSize::FindTail(const std::vector<int64_t>& sample)
{
    std::vector<double> values;
    for (const int64_t index : sample) {
        if (const double value = ValueAt(reference_, index); value != 0 && std::isfinite(value)) {
            values.push_back(value);
        }
    }
    const auto isLarge = [](double value) { return value < -DEEPEST_TAIL; };
    hasTail_ = 8 * std::ranges::count_if(values, [](double value) { return value < 0; }) > std::ssize(values) &&
               std::ranges::none_of(values, isLarge) && std::ranges::max(values) > 2 * DEEPEST_TAIL;
}

/// Sums spread over their binade and the next ones. A constant, even with a small sum added to it, does not.
void TypicalSize::FindConstants(const std::vector<int64_t>& sample)
{
    std::vector<Level> levels;
    for (const int64_t index : sample) {
        if (const double value = ValueAt(reference_, index); IsSum(value)) {
            levels.push_back(LevelOf(value));
        }
    }
    std::ranges::sort(levels);
    for (auto at = levels.begin(); at != levels.end(); at = std::upper_bound(at, levels.end(), *at)) {
        const size_t alike = Between(levels, *at - 1, *at + 2).size();
        // A sum that cancelled stands alone too, but it is rare, and usually small.
        const size_t least =
            *at >= Middle(levels) ? std::min(SEVERAL, levels.size() / SEVERAL) : std::max(SEVERAL, levels.size() / 32);
        if (alike >= least && 4 * alike >= 3 * Between(levels, *at - 2 * BINADE, *at + 2 * BINADE).size()) {
            std::fill(isConstant_.begin() + std::max(*at - 1, 0), isConstant_.begin() + *at + 2, true);
        }
    }
}

void TypicalSize::MeasureLines()
{
    const Extent& extent = reference_.GetExtent();
    const auto levelAt = [&](int64_t index, Level base) {
        const double value = ValueAt(reference_, index);
        return IsSum(value) ? std::optional(LevelOf(value) - base) : std::nullopt;
    };
    const auto measure = [](std::vector<Level>& lines, int64_t count, int64_t length, const auto& levelIn) {
        lines.resize(count);
        const int64_t step = SpreadingStep(length);
        ParallelFor(length < LEAST_IN_LINE ? 0 : count, PART_ELEMENTS / 256, [&](int64_t first, int64_t end) {
            for (int64_t line = first; line < end; ++line) {
                lines[line] = LevelOfLine(length, step, [&](int64_t at) { return levelIn(line, at); });
            }
        });
    };
    measure(rows_, extent.batches * extent.rows, extent.columns,
            [&](int64_t row, int64_t column) { return levelAt(row * extent.columns + column, usual_); });
    measure(columns_, extent.batches * extent.columns, extent.rows, [&](int64_t line, int64_t at) {
        const int64_t row = line / extent.columns * extent.rows + at;
        return levelAt(row * extent.columns + line % extent.columns, usual_ + (rows_[row] == NO_SUMS ? 0 : rows_[row]));
    });
}

void TypicalSize::FindPopulations(const std::vector<int64_t>& sample)
{
    std::vector<Level> levels;
    for (const int64_t index : sample) {
        const double value = ValueAt(reference_, index);
        const auto [rows, columns, batches] = reference_.GetExtent();
        levels.push_back(LevelOf(value) -
                         LevelOfLines(index / columns / rows, index / columns % rows, index % columns, value));
    }
    std::ranges::sort(levels);
    std::span<const Level> bulk = FullestWindow(levels);
    // Values that are spread over many decades have no typical size.
    if (4 * bulk.size() < levels.size()) {
        return;
    }
    populations_.push_back({bulk.front(), Middle(bulk)});
    // A smaller population is one that chance does not explain, and that has few values just above it.
    for (Level end = bulk.front() - BINADE; end > levels.front();) {
        const std::span<const Level> rest = Between(levels, levels.front(), end);
        const std::span<const Level> next = FullestWindow(rest);
        const std::optional<Level> gap = FindGap(levels, next, bulk.front());
        if (gap && 4 * next.size() >= rest.size() && IsBeyondChance(next, bulk)) {
            populations_.back().lowest = (*gap + bulk.front()) / 2;
            populations_.push_back({next.front(), Middle(next)});
            bulk = next;
        } else if (next.back() < end - WINDOW) {
            return;
        }
        end = next.front() - BINADE;
    }
}

bool TypicalSize::IsCutOff(double value) const { return value == 0 || (hasTail_ && value < 0); }

bool TypicalSize::IsSum(double value) const
{
    return !IsCutOff(value) && std::isfinite(value) && !isConstant_[LevelOf(value)];
}

TypicalSize::Level TypicalSize::LevelOfLines(int64_t batch, int64_t row, int64_t column, double value) const
{
    // A zero has no size in a line of zeros. Any other value there is one that the line's sample missed.
    const auto judged = [&](Level level) { return level == NO_SUMS && (value != 0 || hasTail_) ? 0 : level; };
    const Extent& extent = reference_.GetExtent();
    return usual_ + judged(rows_[batch * extent.rows + row]) + judged(columns_[batch * extent.columns + column]);
}

}  // namespace cubelab::data
