// Fits the timer's constants, in logarithms. Every group has the same weight, a group that fits badly pulls no harder
// than one that is a little off (Huber), and each constant is drawn towards its published value.
#pragma once

#include <Eigen/Core>

#include "calibration/rows.h"

namespace cubelab::calibration {

class Fit {
public:
    /// Takes the groups of that architecture, and measures how their times change with each constant around `start`.
    Fit(const std::vector<Group>& groups, const Architecture& arch, const TimingConstants& start);

    /// The best constants if times go on changing so, with the groups for which `isLeftOut` holds ignored.
    TimingConstants Solve(const std::function<bool(const Group&)>& isLeftOut) const;

private:
    struct Equation {
        const Group* group;
        const Row* row;
        double weight;
        double residual = 0;
        Eigen::VectorXd slopes;
    };

    const Architecture& arch_;
    TimingConstants start_;
    TimingConstants published_;
    std::vector<TimingConstant> fitted_;
    std::vector<Equation> equations_;
};

/// Half way from one to the other, in logarithms.
TimingConstants Between(const TimingConstants& first, const TimingConstants& second);

}  // namespace cubelab::calibration
