// The lines that the summaries of gemm and op share.
#pragma once

#include <optional>
#include <string>

#include "model/timing/prediction.h"

namespace cubelab::cli {

std::string DescribeChecker(size_t findings, bool wasOn);
/// Empty without a prediction.
std::string DescribeCard(const std::optional<timing::Prediction>& prediction);

}  // namespace cubelab::cli
