#include "calibration/fit.h"

#include <Eigen/Cholesky>
#include <cmath>

#include "tools/data/parallel.h"

namespace cubelab::calibration {
namespace {

constexpr double EXPECTED_ERROR = 0.05;
constexpr double NUDGE = 0.08;
/// A row stands for those of its group whose measured time is this close.
constexpr double ALIKE = 0.04;
constexpr int REWEIGHINGS = 30;

double LogTime(const Row& row, const TimingConstants& constants)
{
    return std::log(timing::Predict(row.trace, constants, row.l2).microseconds);
}

}  // namespace

Fit::Fit(const std::vector<Group>& groups, const Architecture& arch, const TimingConstants& start)
    : arch_(arch), start_(start), published_(PublishedTiming(arch))
{
    std::ranges::copy_if(TimingConstantTable(), std::back_inserter(fitted_),
                         [&](const TimingConstant& constant) { return constant.freedom.On(arch) > 1; });
    for (const Group& group : groups) {
        for (size_t index = 0; index < group.rows.size() && &group.Arch() == &arch; ++index) {
            const Row& row = group.rows[index];
            auto alike = std::ranges::find_if(equations_, [&](const Equation& equation) {
                return equation.group == &group && std::abs(equation.row->measured / row.measured - 1) < ALIKE;
            });
            alike = alike != equations_.end() ? alike : equations_.insert(alike, {&group, &row, 0});
            alike->weight += 1.0 / static_cast<double>(group.rows.size());
        }
    }
    data::ParallelFor(std::ssize(equations_), 1, [&](int64_t index, int64_t /*end*/) {
        Equation& equation = equations_[index];
        const double atStart = LogTime(*equation.row, start);
        equation.residual = atStart - std::log(equation.row->measured);
        equation.slopes.resize(std::ssize(fitted_));
        for (int column = 0; column < equation.slopes.size(); ++column) {
            TimingConstants nudged = start;
            nudged.*fitted_[column].field *= std::exp(NUDGE);
            equation.slopes[column] = (LogTime(*equation.row, nudged) - atStart) / NUDGE;
        }
    });
}

TimingConstants Fit::Solve(const std::function<bool(const Group&)>& isLeftOut) const
{
    const auto count = std::ssize(fitted_);
    Eigen::VectorXd stiffness(count);
    Eigen::VectorXd toPublished(count);
    for (int column = 0; column < count; ++column) {
        stiffness[column] = std::pow(EXPECTED_ERROR / std::log(fitted_[column].freedom.On(arch_)), 2);
        toPublished[column] = std::log(published_.*fitted_[column].field / start_.*fitted_[column].field);
    }
    Eigen::VectorXd change = toPublished;
    for (int round = 0; round < REWEIGHINGS; ++round) {
        Eigen::MatrixXd left = stiffness.asDiagonal();
        Eigen::VectorXd right = stiffness.cwiseProduct(toPublished);
        for (const auto& [group, row, share, residual, slopes] : equations_) {
            const double error = std::abs(residual + slopes.dot(change));
            const double weight = isLeftOut(*group) ? 0 : share * EXPECTED_ERROR / std::max(error, EXPECTED_ERROR);
            left += weight * slopes * slopes.transpose();
            right -= weight * residual * slopes;
        }
        change = left.ldlt().solve(right);
    }
    TimingConstants constants = start_;
    for (int column = 0; column < count; ++column) {
        constants.*fitted_[column].field *= std::exp(change[column]);
    }
    return constants;
}

TimingConstants Between(const TimingConstants& first, const TimingConstants& second)
{
    TimingConstants between = first;
    for (const TimingConstant& constant : TimingConstantTable()) {
        between.*constant.field = std::sqrt(first.*constant.field * second.*constant.field);
    }
    return between;
}

}  // namespace cubelab::calibration
