#include "tools/cli/summary.h"

#include <fmt/format.h>

#include "model/report/finding_log.h"
#include "model/runtime/program.h"

namespace cubelab::cli {

std::string DescribeChecker(size_t findings, bool wasOn)
{
    return fmt::format("checker  {}\n", findings != 0 ? fmt::format("findings: {}, printed above", findings)
                                        : wasOn       ? (ProgramGate().baseline ? "no new findings" : "no findings")
                                                      : "off");
}

std::string DescribeCard(const std::optional<timing::Prediction>& prediction)
{
    if (!prediction) {
        return "";
    }
    return fmt::format("card     {} predicted, bound by {}\n         by a model: {}\n",
                       timing::DescribeTime(prediction->microseconds), prediction->Loads()[0].what,
                       timing::DescribeError());
}

}  // namespace cubelab::cli
