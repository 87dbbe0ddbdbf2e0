// An operand that was packed in one layout and read in another.
#include <algorithm>

#include "tools/data/compare/evidence.h"
#include "tools/data/element_type.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

constexpr int64_t LEAST_SAMPLES = 8;

struct Misreading {
    bool ofA;
    Format stored;
    Format read;
};

double SumAt(const Circumstances& known, const Mismatch& at, const std::optional<Misreading>& mistake = {})
{
    const auto element = [&](bool ofA, int64_t row, int64_t column) {
        const Matrix& matrix = ofA ? *known.a : *known.b;
        if (mistake && mistake->ofA == ofA) {
            std::tie(row, column) = Lines(mistake->stored).ElementAt(Lines(mistake->read).OffsetOf(row, column));
        }
        const bool inside = row < matrix.GetExtent().rows && column < matrix.GetExtent().columns;
        return inside ? ValueAt(matrix, matrix.IndexOf(at.batch, row, column)) : 0;
    };
    double sum = 0;
    for (int64_t k = 0; k < known.a->GetExtent().columns; ++k) {
        sum += element(true, at.row, k) * element(false, k, at.column);
    }
    return sum;
}

/// The operand's own comes first, since for some shapes several layouts are the same.
std::vector<Format> FormatsOf(const Matrix& operand, Layout own)
{
    std::vector<Format> formats = {{operand.Type(), operand.GetExtent(), own}};
    for (const int64_t c0 : {0, 16, 32}) {
        for (const Layout layout : {Layout::Nd, Layout::Dn, Layout::Nz, Layout::Zn, Layout::Zz, Layout::Nn}) {
            if (c0 == 0 || (IsFractal(layout) && c0 != formats[0].GetC0())) {
                formats.push_back({operand.Type(), operand.GetExtent(), layout, c0});
            }
        }
    }
    return formats;
}

std::string Spelled(const Format& format)
{
    return fmt::format("{}{}", Name(format.layout), format.c0 == 0 ? "" : fmt::format(" with C0 {}", format.c0));
}

/// The first mistake that gives what `field` holds. Either the packer or the kernel used the operand's own layout.
std::optional<Misreading> FindMisreading(const Evidence& evidence, double Mismatch::* field)
{
    std::vector<Misreading> mistakes;
    for (const bool ofA : {true, false}) {
        const Circumstances& known = evidence.known;
        const std::vector<Format> formats =
            ofA ? FormatsOf(*known.a, known.layoutA) : FormatsOf(*known.b, known.layoutB);
        for (const Format& other : formats) {
            mistakes.insert(mistakes.end(), {{ofA, formats[0], other}, {ofA, other, formats[0]}});
        }
    }
    const auto found = std::ranges::find_if(mistakes, [&](const Misreading& mistake) {
        return std::ranges::all_of(evidence.samples, [&](const Mismatch& at) {
            const double sum = SumAt(evidence.known, at, mistake);
            return IsClose(at.*field, sum, evidence.Allowed(at, sum), false);
        });
    });
    return found == mistakes.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

std::optional<Cause> MisreadOperand(const Evidence& evidence)
{
    if (evidence.known.a == nullptr || evidence.wrong < LEAST_SAMPLES) {
        return std::nullopt;
    }
    const bool resultIsProduct = std::ranges::all_of(
        evidence.samples, [&](const Mismatch& at) { return evidence.Holds(at, SumAt(evidence.known, at)); });
    const std::optional<Misreading> mistake =
        FindMisreading(evidence, resultIsProduct ? &Mismatch::want : &Mismatch::got);
    if (!mistake) {
        return resultIsProduct
                   ? std::optional(Cause{"reference", "the result is the product of A and B; the reference is not"})
                   : std::nullopt;
    }
    // To the reference, the layout that gives its values is the one that was stored.
    const Format& stored = resultIsProduct ? mistake->read : mistake->stored;
    const Format& read = resultIsProduct ? mistake->stored : mistake->read;
    return Cause{"operand", fmt::format("{} was stored as {}, but read as {}", mistake->ofA ? "A" : "B",
                                        Spelled(stored), Spelled(read))};
}

}  // namespace cubelab::data
