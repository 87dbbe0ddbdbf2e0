// The logical inputs of a problem.
#pragma once

#include <functional>

#include "tools/data/reading.h"
#include "tools/gemm/problem.h"

namespace cubelab::gemm {

/// Each has the type and extent of Problem::FormatOf.
using Inputs = PerInput<std::optional<data::Matrix>>;

/// Where a user's matrix comes from.
struct Source {
    std::string name;
    std::optional<data::Extent> extent;  // these two, if it records them
    std::optional<DType> type;
    /// Converts to the format's type. Refuses another extent.
    std::function<data::Matrix(const data::Format& format, data::Reading reading)> read;
};
using Sources = PerInput<std::optional<Source>>;

/// Reads the headers alone. An empty path is no source.
Sources SourcesOf(const PerInput<std::string>& files);

/// Refuses, from headers and sizes alone, files that do not suit the problem.
void RequireSuitable(const Problem& problem, const PerInput<std::string>& files);

/// The inputs that the problem has, and that neither a source nor quantising one gives.
std::vector<Input> MissingInputs(const Problem& problem, const Sources& sources);

/// Those with no source are random, or refused if there is no `seed`. An MX operand without its scales is quantised.
/// `reading` is of A and B.
Inputs LoadInputs(const Problem& problem, const Sources& sources, std::optional<uint64_t> seed,
                  data::Reading reading = data::Reading::Values);

/// With the mantissa cut to the 10 bits that Fixpipe keeps.
float AsFixpipeScale(float scale);

}  // namespace cubelab::gemm
