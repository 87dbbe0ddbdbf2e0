// The differences that a cause has to explain.
#pragma once

#include <cmath>
#include <functional>

#include "tools/data/compare/compare.h"
#include "tools/data/convert.h"

namespace cubelab::data {

inline bool IsClose(double got, double want, double allowed, bool equalNan)
{
    return got == want || (std::abs(got - want) <= allowed && std::isfinite(got - want)) ||
           (equalNan && std::isnan(got) && std::isnan(want));
}

struct Evidence {
    const Matrix& got;
    const Matrix& want;
    const Tolerance& tolerance;
    const Circumstances& known;
    Matrix marks;                   // uint8: 1 where the element is wrong
    std::vector<Mismatch> samples;  // of the wrong elements, spread over all of them

    const Extent& GetExtent() const { return got.GetExtent(); }
    int64_t IndexOf(const Mismatch& at) const { return got.IndexOf(at.batch, at.row, at.column); }
    Mismatch At(int64_t index) const;
    bool IsWrong(int64_t index) const { return marks.Data<uint8_t>()[index] != 0; }

    /// The error that the element is allowed, if its right value were `value`.
    double Allowed(const Mismatch& at, double value) const;
    /// True if the element is what it would be, were its right value `value`.
    bool Holds(const Mismatch& at, double value) const { return IsClose(at.got, value, Allowed(at, value), true); }

    /// Tries the samples, then up to a million wrong elements, evenly spread.
    bool EveryWrong(const std::function<bool(const Mismatch&)>& fits) const;
    /// The same, and as many of the right elements too.
    bool Every(const std::function<bool(const Mismatch&)>& fits) const;

    int64_t wrong = 0;
    int64_t nans = 0;
};

using Hypothesis = std::optional<Cause> (*)(const Evidence& evidence);

// The right values, in the wrong places
std::optional<Cause> OtherLayout(const Evidence& evidence);
std::optional<Cause> SplitByte(const Evidence& evidence);
std::optional<Cause> MovedBlock(const Evidence& evidence);

// Wrong values
std::optional<Cause> NeverWritten(const Evidence& evidence);
std::optional<Cause> OtherType(const Evidence& evidence);
std::optional<Cause> OtherRounding(const Evidence& evidence);
std::optional<Cause> SmallErrors(const Evidence& evidence);
std::optional<Cause> ScaledOrShifted(const Evidence& evidence);
std::optional<Cause> NotFinite(const Evidence& evidence);

// A wrong sum over K
std::optional<Cause> MisreadOperand(const Evidence& evidence);
std::optional<Cause> WrongBlockOfK(const Evidence& evidence);
std::optional<Cause> LooksLikePartialSum(const Evidence& evidence);

}  // namespace cubelab::data
