// The published timings of timings.csv, each with the trace of the library's nearest configuration.
#pragma once

#include "tools/tune/rehearsal.h"

namespace cubelab::calibration {

struct Row {
    std::string id;
    double measured;
    gemm::Plan plan;
    timing::L2State l2;
    timing::Trace trace;
};

/// Rows that their source compared with each other.
struct Group {
    std::string name;
    std::vector<Row> rows;

    const Architecture& Arch() const { return *rows[0].plan.chip->arch; }
};

std::vector<Group> LoadGroups(const std::string& path);

}  // namespace cubelab::calibration
