// What `cubelab gemm` and `cubelab gen` do, once there is a plan or a problem.
#pragma once

#include "model/report/finding.h"
#include "model/timing/prediction.h"
#include "tools/gemm/kernel.h"
#include "tools/gemm/reference.h"

namespace cubelab::gemm {

struct Outcome {
    std::optional<data::Matrix> result;  // none if the launch failed
    std::vector<Finding> findings;       // printed already
    double hostSeconds = 0;              // of the launch alone
    std::optional<timing::Trace> trace;  // none if it is too long to time, either

    bool HasErrors() const;
};

Outcome Run(const Plan& plan, const Kernel& kernel, const Inputs& inputs, const Progress& progress = {});

Verdict Verify(const Plan& plan, const Inputs& inputs, const data::Matrix& result, const Progress& progress = {});

/// All that there is to say about one run.
struct Account {
    Plan plan;
    bool checked;
    double buildSeconds;
    Outcome outcome;
    std::optional<Verdict> verdict;
    double verifySeconds = 0;
    std::optional<timing::Prediction> prediction;
    std::vector<Input> randomInputs;

    bool Verified() const { return verdict && !verdict->differences && !verdict->vacuous; }
};

/// Why a verdict is not a verification.
std::string DescribeFailure(const Verdict& verdict);

struct GeneratedFile {
    std::string path;
    data::Format format;
};

/// Writes each input, and the golden result, as device bytes in NAME.bin and as a logical matrix in NAME.npy. Returns
/// the former. A failure leaves none of them.
std::vector<GeneratedFile> Generate(const Request& request, const std::string& directory);

}  // namespace cubelab::gemm
