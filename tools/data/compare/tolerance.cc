#include "tools/data/compare/tolerance.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>
#include <mutex>

#include "model/simd/vectorized.h"
#include "tools/data/compare/typical_size.h"
#include "tools/data/convert.h"
#include "tools/data/element_type.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

constexpr int64_t ASSUMED_K = 1024;
constexpr double U = 0x1p-24;             // the relative error of one rounding to fp32
constexpr double SUSPECT_SHARE = 0x1p-8;  // an error of this much of the right value needs real cancellation

/// The terms of each element of A * B.
class Terms {
public:
    struct Sums {
        double value = 0;
        double magnitudes = 0;
    };

    Terms(const Matrix& a, const Matrix& b)
        : a_(a),
          columns_(Unpack(b.Data(),
                          {b.Type(), {b.GetExtent().columns, b.GetExtent().rows, b.GetExtent().batches}, Layout::Dn})),
          rowNorms_(NormsOfRows(a_)),
          columnNorms_(NormsOfRows(columns_))
    {
    }

    /// At least the sum of their magnitudes, and quick.
    double Bound(int64_t batch, int64_t row, int64_t column) const
    {
        return rowNorms_[LineOf(a_, batch, row)] * columnNorms_[LineOf(columns_, batch, column)];
    }

    Sums Add(int64_t batch, int64_t row, int64_t column) const
    {
        thread_local std::vector<double> left;
        thread_local std::vector<double> right;
        return Dot(ReadRow(a_, LineOf(a_, batch, row), left),
                   ReadRow(columns_, LineOf(columns_, batch, column), right));
    }

private:
    static int64_t LineOf(const Matrix& matrix, int64_t batch, int64_t row)
    {
        return (matrix.GetExtent().batches == 1 ? 0 : batch) * matrix.GetExtent().rows + row;
    }

    static const std::vector<double>& ReadRow(const Matrix& matrix, int64_t line, std::vector<double>& values)
    {
        values.resize(matrix.GetExtent().columns);
        ReadValues(matrix, line * std::ssize(values), std::ssize(values), values.data());
        return values;
    }

    static Sums Dot(const std::vector<double>& left, const std::vector<double>& right)
    {
        return simd::Vectorized([&]() CUBELAB_INLINE {
#pragma clang fp reassociate(on)
            double value = 0;
            double magnitudes = 0;
            for (size_t k = 0; k < left.size(); ++k) {
                value += left[k] * right[k];
                magnitudes += __builtin_fabs(left[k] * right[k]);
            }
            return Sums{value, magnitudes};
        });
    }

    static std::vector<double> NormsOfRows(const Matrix& matrix)
    {
        std::vector<double> norms(matrix.GetExtent().batches * matrix.GetExtent().rows);
        std::vector<double> values;
        for (size_t line = 0; line < norms.size(); ++line) {
            ReadRow(matrix, line, values);
            norms[line] = std::sqrt(Dot(values, values).value);
        }
        return norms;
    }

    const Matrix& a_;
    Matrix columns_;  // B transposed
    std::vector<double> rowNorms_;
    std::vector<double> columnNorms_;
};

/// The error of summing K terms in fp32, for each element.
class SummingError {
public:
    SummingError(const Matrix& want, const Circumstances& known, int64_t k, double relative)
        : a_(known.a), b_(known.b), k_(k), relative_(relative), sizes_(want)
    {
    }

    double Usual() const { return k_ * U * sizes_.Usual(); }

    /// Adding up an element's terms is slow, so it is done only where they could change the verdict.
    double At(const Mismatch& at)
    {
        const auto [batch, row, column, got, want] = at;
        const double estimate = k_ * U * sizes_.At(batch, row, column, want);
        if (a_ == nullptr || !IsFloat(a_->Type()) || !IsFloat(b_->Type()) || Bits(b_->Type()) < 8) {
            return estimate;
        }
        const double excess = std::abs(got - want) - relative_ * std::abs(want);
        if (!(excess > std::min(estimate, SUSPECT_SHARE * std::abs(want)))) {
            return estimate;
        }
        if (!hasTerms_) {
            std::call_once(once_, [&] { terms_.emplace(*a_, *b_); });
            hasTerms_ = true;
        }
        const auto errorOf = [&](double magnitudes) {
            return U * (std::sqrt(k_) + 2) * magnitudes + U * k_ / 2 * std::abs(want);
        };
        if (excess > estimate && excess > errorOf(terms_->Bound(batch, row, column))) {
            return estimate;
        }
        const Terms::Sums sums = terms_->Add(batch, row, column);
        const double error = errorOf(sums.magnitudes);
        // After a scale or an epilogue, the terms say nothing about the element.
        const bool isProduct = std::abs(sums.value - want) <= error + relative_ * std::abs(want);
        return isProduct && std::isfinite(error) ? error : estimate;
    }

private:
    const Matrix* a_;
    const Matrix* b_;
    int64_t k_;
    double relative_;
    TypicalSize sizes_;
    std::once_flag once_;
    std::atomic<bool> hasTerms_ = false;  // quicker to ask than once_
    std::optional<Terms> terms_;
};

}  // namespace

ChosenTolerance ChooseTolerance(const ToleranceRequest& request, DType gotType, const Matrix& want,
                                const Circumstances& known)
{
    ChosenTolerance chosen = {{.equalNan = request.equalNan}, 0, fmt::format("for {}", NameOf(gotType))};
    Tolerance& tolerance = chosen.tolerance;
    if (request.relative || request.absolute) {
        tolerance.relative = request.relative.value_or(0);
        chosen.typicalAbsolute = tolerance.absolute = request.absolute.value_or(0);
        chosen.basis = "as given";
    } else if (IsFloat(gotType) && Bits(gotType) >= 16) {
        const int64_t k = request.k.value_or(known.a != nullptr ? known.a->GetExtent().columns : ASSUMED_K);
        const DType wantType = Bits(want.Type()) < 16 ? gotType : want.Type();
        tolerance.relative = 2 * std::max(UnitRoundoff(gotType), UnitRoundoff(wantType)) + std::sqrt(k) * U;
        tolerance.absolute = SmallestFloat(gotType);
        const auto errors = std::make_shared<SummingError>(want, known, k, tolerance.relative);
        tolerance.slack = [errors](const Mismatch& at) { return errors->At(at); };
        chosen.typicalAbsolute = tolerance.absolute + errors->Usual();
        chosen.basis += fmt::format(" and {}K of {}", request.k || known.a != nullptr ? "" : "an assumed ", k);
    }
    return chosen;
}

}  // namespace cubelab::data
