// What `cubelab compare` does.
#pragma once

#include "tools/data/compare/compare.h"

namespace cubelab::data {

struct CompareRequest {
    std::string got;
    std::string want;
    std::optional<DType> type;  // these three describe files with no header
    std::optional<Extent> extent;
    Layout layout = Layout::Nd;
    std::optional<DType> wantType;  // where `want` differs from that
    std::optional<Layout> wantLayout;

    std::optional<double> relative;  // giving one makes the other 0
    std::optional<double> absolute;
    std::optional<int64_t> k;
    bool equalNan = false;

    std::string a;  // the operands
    std::string b;
    std::optional<DType> operandType;
    Layout layoutA = Layout::Nd;
    Layout layoutB = Layout::Nd;
    std::string unrounded;
};

struct FileComparison {
    Comparison comparison;
    Tolerance tolerance;
    std::string basis;  // where the tolerance comes from
};

FileComparison CompareFiles(const CompareRequest& request);

}  // namespace cubelab::data
