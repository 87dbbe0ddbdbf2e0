// An operand that was packed in one layout and read in another.
#include <algorithm>

#include "tools/data/compare/evidence.h"
#include "tools/data/compare/shuffled_axes.h"
#include "tools/data/element_type.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

constexpr int64_t LEAST_SAMPLES = 8;

struct Misreading {
    bool ofA;
    Format stored;
    Format read;
    bool storedIsOwn;                     // otherwise `read` is the operand's own layout
    std::optional<ShuffledAxes> shuffle;  // of the other one, which is then nz
};

double MisreadElement(const Circumstances& known, const Misreading& mistake, int64_t batch, int64_t row, int64_t column)
{
    const Matrix& matrix = mistake.ofA ? *known.a : *known.b;
    int64_t offset = Lines(mistake.read).OffsetOf(row, column);
    if (mistake.shuffle) {
        offset = mistake.storedIsOwn ? mistake.shuffle->FromNz(offset) : mistake.shuffle->ToNz(offset);
    }
    // What was packed wrongly has values where its own layout has padding.
    if (const Matrix* packed = mistake.ofA ? known.packedA : known.packedB; packed != nullptr && mistake.storedIsOwn) {
        const int64_t batches = matrix.GetExtent().batches;
        const int64_t count = packed->Count() / batches;
        return offset < count ? ValueAt(*packed, (batches == 1 ? 0 : batch) * count + offset) : 0;
    }
    std::tie(row, column) = Lines(mistake.stored).ElementAt(offset);
    const bool inside = row < matrix.GetExtent().rows && column < matrix.GetExtent().columns;
    return inside ? ValueAt(matrix, matrix.IndexOf(batch, row, column)) : 0;
}

double SumAt(const Circumstances& known, const Mismatch& at, const Misreading* mistake = nullptr)
{
    const auto element = [&](bool ofA, int64_t row, int64_t column) {
        const Matrix& matrix = ofA ? *known.a : *known.b;
        return mistake != nullptr && mistake->ofA == ofA ? MisreadElement(known, *mistake, at.batch, row, column)
                                                         : ValueAt(matrix, matrix.IndexOf(at.batch, row, column));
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
    for (const int64_t c0 : {0, 16, 32, 8, 64}) {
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

/// The slip in a packing script or a launcher that usually lies behind it.
std::string_view Hint(const Format& stored, const Format& read)
{
    if (stored.layout == read.layout) {
        return ": C0 has to follow the type, as 32 bytes of elements";
    }
    if (stored.layout == TransposeOf(read.layout)) {
        return ": one side transposed it, and the other did not";
    }
    if (IsFractal(stored.layout) != IsFractal(read.layout)) {
        return IsFractal(read.layout) ? ": it was never packed" : "";
    }
    const bool rowBlocksFirst = (stored.layout == Layout::Zz && read.layout == Layout::Nz) ||
                                (stored.layout == Layout::Nn && read.layout == Layout::Zn);
    return rowBlocksFirst ? ": its blocks are in the order of permute(0, 2, 1, 3), where (2, 0, 1, 3) is needed" : "";
}

void AddMisreadings(const Circumstances& known, bool ofA, bool storedIsOwn, std::vector<Misreading>& mistakes)
{
    const Matrix& operand = ofA ? *known.a : *known.b;
    const std::vector<Format> formats = FormatsOf(operand, ofA ? known.layoutA : known.layoutB);
    const Format& own = formats[0];
    const auto add = [&](const Format& other, const std::optional<ShuffledAxes>& shuffle) {
        mistakes.push_back({ofA, storedIsOwn ? own : other, storedIsOwn ? other : own, storedIsOwn, shuffle});
    };
    for (const Format& other : formats) {
        add(other, std::nullopt);
    }
    if (const Format nz = {own.type, own.extent, Layout::Nz}; IsFractal(own.layout) && operand.Count() > 0) {
        for (const ShuffledAxes& shuffle : ShufflesOf(nz)) {
            add(nz, shuffle);
        }
    }
}

/// The first mistake that gives what `field` holds. Either the packer or the kernel used the operand's own layout.
std::optional<Misreading> FindMisreading(const Evidence& evidence, double Mismatch::* field)
{
    // Where both explanations fit, the kernel is taken to read the layout that it is said to.
    const bool ofReference = field == &Mismatch::want;
    std::vector<Misreading> mistakes;
    for (const bool storedIsOwn : {ofReference, !ofReference}) {
        for (const bool ofA : {true, false}) {
            AddMisreadings(evidence.known, ofA, storedIsOwn, mistakes);
        }
    }
    const auto found = std::ranges::find_if(mistakes, [&](const Misreading& mistake) {
        return std::ranges::all_of(evidence.samples, [&](const Mismatch& at) {
            const double sum = SumAt(evidence.known, at, &mistake);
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
    const char* name = mistake->ofA ? "A" : "B";
    if (!mistake->shuffle) {
        return Cause{"operand", fmt::format("{} was stored as {}, but read as {}{}", name, Spelled(stored),
                                            Spelled(read), Hint(stored, read))};
    }
    const bool inPacking = mistake->storedIsOwn == resultIsProduct;
    return Cause{"operand", fmt::format("{} was not {} as {}: {}", name, inPacking ? "stored" : "read",
                                        Spelled(inPacking ? read : stored), mistake->shuffle->cause.message)};
}

}  // namespace cubelab::data
