#include "tools/gemm/run.h"

#include <algorithm>
#include <atomic>

#include "model/isa/stream_reader.h"
#include "model/runtime/attached.h"
#include "model/timing/recorder.h"
#include "tools/gemm/device_data.h"
#include "tools/gemm/stopwatch.h"

namespace cubelab::gemm {
namespace {

/// Counts a launch's multiply-adds.
class ProgressReader : public StreamReader {
public:
    ProgressReader(double total, const Progress& progress) : total_(total), progress_(progress) {}

    void Issued(const CoreId& /*core*/, const Instruction& instruction) override
    {
        if (const auto* mmad = std::get_if<isa::Mmad>(&instruction.operation)) {
            progress_(std::min((done_ += mmad->m * mmad->n * mmad->k) / total_, 1.0));
        }
    }

private:
    double total_;
    const Progress& progress_;
    std::atomic<int64_t> done_ = 0;
};

}  // namespace

bool Outcome::HasErrors() const
{
    return !result || std::ranges::count(findings, Severity::Error, &Finding::severity) > 0;
}

Outcome Run(const Plan& plan, const Kernel& kernel, const Inputs& inputs, const Progress& progress)
{
    Outcome outcome;
    {
        const DeviceData device(plan, inputs);
        const Attached<timing::Recorder> recorder(
            [&](const LaunchInfo&, std::optional<timing::Trace> trace) { outcome.trace = std::move(trace); });
        std::optional<Attached<ProgressReader>> reader;
        if (progress) {
            reader.emplace(plan.problem.MultiplyAdds(), progress);
        }
        const Stopwatch stopwatch;
        const bool succeeded = kernel.Launch(plan, device.GetAddresses(), device.TensorScale());
        outcome.hostSeconds = stopwatch.Seconds();
        if (succeeded) {
            outcome.result = device.Result();
        }
    }
    outcome.findings = CurrentFindings().Take();
    return outcome;
}

Verdict Verify(const Plan& plan, const Inputs& inputs, const data::Matrix& result, const Progress& progress)
{
    return Verify(plan.problem, {plan.chip->arch->hf32MantissaBits, plan.scalesInFixpipe}, inputs, result,
                  {plan.config.l1.m, plan.config.l1.n}, progress);
}

std::string DescribeFailure(const Verdict& verdict)
{
    return verdict.differences ? Describe(*verdict.differences)
                               : "every element is NaN or infinite, as in the reference, so there is nothing to "
                                 "compare; look for NaN or infinity in the inputs\n";
}

}  // namespace cubelab::gemm
