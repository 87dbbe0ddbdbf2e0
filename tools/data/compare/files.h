// What `cubelab compare` does.
#pragma once

#include "tools/data/compare/tolerance.h"
#include "tools/data/reading.h"

namespace cubelab::data {

struct CompareRequest {
    std::string got;
    std::string want;
    std::optional<DType> type;  // these three describe files with no header
    std::optional<Extent> extent;
    std::optional<Layout> layout;
    std::optional<DType> wantType;  // where `want` differs from that
    std::optional<Layout> wantLayout;
    Reading reading = Reading::Values;

    ToleranceRequest tolerance;

    std::string a;  // the operands
    std::string b;
    std::optional<DType> operandType;
    Layout layoutA = Layout::Nd;
    Layout layoutB = Layout::Nd;
    std::string unrounded;
};

struct FileComparison {
    Comparison comparison;
    double relative;  // the tolerance, as in ChosenTolerance
    double typicalAbsolute;
    std::string basis;
};

FileComparison CompareFiles(const CompareRequest& request);

}  // namespace cubelab::data
