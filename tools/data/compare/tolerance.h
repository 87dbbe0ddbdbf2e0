// How far a right result can be from its reference. docs/data.md gives the reasons.
#pragma once

#include "tools/data/compare/compare.h"

namespace cubelab::data {

/// What the user says about it.
struct ToleranceRequest {
    std::optional<double> relative;  // giving one makes the other 0
    std::optional<double> absolute;
    std::optional<int64_t> k;
    bool equalNan = false;
};

struct ChosenTolerance {
    Tolerance tolerance;
    double typicalAbsolute = 0;  // with the slack of a middling element
    std::string basis;           // where it comes from
};

/// By default, floats of 16 bits and more get a step of the coarser type, and the error of summing K terms in fp32.
/// Other types must be equal. The result refers to the matrices.
ChosenTolerance ChooseTolerance(const ToleranceRequest& request, DType gotType, const Matrix& want,
                                const Circumstances& known);

}  // namespace cubelab::data
