#pragma once

#include "model/chip/timing_constants.h"
#include "tools/gemm/plan.h"

namespace cubelab::tune {

/// The time of a configuration by formula, from the timer's constants: the busiest pipe of the busiest core, or the
/// shared paths if they take longer. It knows nothing of the order of tiles, and only picks those worth timing.
class Estimator {
public:
    Estimator(const gemm::Plan& plan, timing::L2State l2);

    double Microseconds(const gemm::GemmConfig& config) const;

private:
    /// One operand's share of a step.
    struct Piece {
        Blaze::Tiling::Matrix matrix;
        int64_t side;
        int64_t wholeSide;
        int64_t tileSide;
        Blaze::Tiling::Padding padding;
        bool isDepthInner;
    };

    double ReadCycles(const Piece& piece, int64_t depth, double slowShare) const;
    double TileCycles(const gemm::GemmConfig& config, int64_t m, int64_t n, double depth, double rounds) const;
    double VectorCycles(const gemm::GemmConfig& config, double parts) const;

    Blaze::Tiling::GemmProblem problem_;
    const Chip& chip_;
    const TimingConstants& constants_;
    bool isMixed_;
    double cyclesPerFractal_;
    double operandBytes_;
    double missShare_;  // of the operands, when they are first read
    double l2Rate_;
    double hbmRate_;
};

}  // namespace cubelab::tune
