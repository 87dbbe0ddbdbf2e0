// What a user asks for, and the one table of options that says it. The command line and other front ends pass names
// and text to this table, so that an option is spelled, parsed and refused alike everywhere.
#pragma once

#include <set>
#include <span>
#include <string>

#include "model/chip/chip.h"
#include "model/timing/l2_state.h"
#include "tiling/heuristic.h"
#include "tools/gemm/inputs.h"

namespace cubelab::gemm {

using Blaze::Tiling::GemmConfig;

struct Request {
    const Chip* chip = &DefaultChip();
    Problem problem;  // but for what follows, which ProblemOf completes
    std::optional<std::array<int64_t, 3>> sizes;
    std::optional<data::ElementType> typeA;
    std::optional<data::ElementType> typeB;
    std::optional<DType> typeC;

    GemmConfig fixed = Blaze::Tiling::OpenConfig();  // its zeros are left to be chosen
    std::set<std::string, std::less<>> given;        // the options that were set, which a search leaves as they are
    timing::L2State l2 = timing::L2State::Cold;

    PerInput<std::string> files;  // the inputs with none are random
    uint64_t seed = 0;
    data::Reading reading = data::Reading::Values;
};

/// A command takes the topics that it has a use for.
enum class Topic : uint8_t { Problem, Configuration, Data };

struct Option {
    Topic topic;
    std::string_view name;
    std::string_view valueName;  // empty for a flag
    std::string_view help;
    void (*apply)(Request& request, std::string_view text);
};

std::span<const Option> Options();

/// As `--name text` does. Refuses an unknown name or a bad value.
void SetOption(Request& request, std::string_view name, std::string_view text = "");

/// The options, as names and values, that fix all of `config`.
std::vector<std::pair<std::string, std::string>> OptionsFor(const GemmConfig& config);

/// The same as a command line, but for the rarer options that are as by default.
std::string Describe(const GemmConfig& config);

/// Takes the sizes and types that were left out from the .npy files, or else by default. Refuses as RequireMeaningful.
Problem ProblemOf(const Request& request);
/// The same, with `sources` in place of the files.
Problem ProblemOf(const Request& request, const Sources& sources);

}  // namespace cubelab::gemm
