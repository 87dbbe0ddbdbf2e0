#include "tools/gemm/inputs.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "tools/data/matrix_file.h"
#include "tools/data/mx.h"
#include "tools/data/random.h"
#include "tools/data/refuse.h"

namespace cubelab::gemm {
namespace {

using data::Matrix;
using data::Refuse;

Input ScalesOf(Input operand) { return operand == Input::A ? Input::ScaleA : Input::ScaleB; }

bool IsQuantisedHere(const Problem& problem, const Sources& sources, Input input)
{
    return problem.IsMx() && input <= Input::B && sources[input] && !sources[ScalesOf(input)];
}

void RequireUseFor(const Problem& problem, const Sources& sources)
{
    for (const Input input : INPUTS) {
        const std::optional<Source>& source = sources[input];
        if (!source) {
            continue;
        }
        if (!problem.FormatOf(input)) {
            Refuse("this problem has no use for '{}' as its {}; see --dequant and --epilogue", source->name,
                   Name(input));
        }
        const bool canQuantise = source->type && IsFloat(*source->type) &&
                                 source->type != problem.FormatOf(input)->type && problem.groupAxis != GroupAxis::K;
        if (IsQuantisedHere(problem, sources, input) && !canQuantise) {
            Refuse("'{}' needs its scales: give --scale-{}", source->name, Name(input));
        }
    }
}

[[noreturn]] void RefuseMissing(const Problem& problem, const std::vector<Input>& missing)
{
    std::vector<std::string> needs;
    std::vector<std::string> options;
    for (const Input input : missing) {
        needs.push_back(fmt::format("{} too: {}", Name(input), ToString(problem.FormatOf(input).value())));
        options.push_back(fmt::format("--{}{}", Name(input), input == Input::Bias ? "-file" : ""));
        std::ranges::replace(options.back(), '_', '-');
    }
    Refuse("this problem needs {}; on the command line, give {}", fmt::join(needs, ", and "),
           fmt::join(options, " and "));
}

/// Scales that bring the result into the useful range of its type, and that Fixpipe holds exactly.
void MakeScales(const Problem& problem, Input input, const Matrix& scales)
{
    const auto typical = [](DType type) { return type == DType::Int8 ? 74.0 : type == DType::Int4 ? 4.6 : 0.58; };
    const double sum = typical(problem.typeA.stored) * typical(problem.typeB.stored) * std::sqrt(problem.k + 1);
    const double middle = input == Input::ScaleA ? 1 : (problem.typeC == DType::Int8 ? 40 : 2) / sum;
    float* values = scales.Data<float>();
    std::transform(values, values + scales.Count(), values,
                   [&](float uniform) { return AsFixpipeScale(middle * (1 + uniform / 2)); });
}

Matrix RandomInput(const Problem& problem, Input input, const data::Format& format, uint64_t seed)
{
    Matrix matrix = data::RandomMatrix(format.type, format.extent, seed, static_cast<uint64_t>(input));
    if (!problem.IsMx() && (input == Input::ScaleA || input == Input::ScaleB)) {
        MakeScales(problem, input, matrix);
    }
    return matrix;
}

}  // namespace

Sources SourcesOf(const PerInput<std::string>& files)
{
    Sources sources;
    for (const Input input : INPUTS) {
        const std::string& path = files[input];
        if (path.empty()) {
            continue;
        }
        Source source = {.name = path, .read = [path](const data::Format& format, data::Reading reading) {
                             return data::ReadMatrix(path, format, reading);
                         }};
        if (data::HasHeader(path)) {
            const data::ArrayContents contents = data::InspectArray(path);
            source.extent = contents.extent;
            source.type = contents.type;
        }
        sources[input] = std::move(source);
    }
    return sources;
}

void RequireSuitable(const Problem& problem, const PerInput<std::string>& files)
{
    RequireUseFor(problem, SourcesOf(files));
    for (const Input input : INPUTS) {
        if (!files[input].empty()) {
            data::RequireReadable(files[input], problem.FormatOf(input).value());
        }
    }
}

std::vector<Input> MissingInputs(const Problem& problem, const Sources& sources)
{
    std::vector<Input> missing;
    for (const Input input : INPUTS) {
        const bool quantised = (input == Input::ScaleA && IsQuantisedHere(problem, sources, Input::A)) ||
                               (input == Input::ScaleB && IsQuantisedHere(problem, sources, Input::B));
        if (problem.FormatOf(input) && !sources[input] && !quantised) {
            missing.push_back(input);
        }
    }
    return missing;
}

Inputs LoadInputs(const Problem& problem, const Sources& sources, std::optional<uint64_t> seed, data::Reading reading)
{
    RequireUseFor(problem, sources);
    if (const std::vector<Input> missing = MissingInputs(problem, sources); !missing.empty() && !seed) {
        RefuseMissing(problem, missing);
    }
    Inputs inputs;
    for (const Input input : INPUTS) {
        const std::optional<Source>& source = sources[input];
        const std::optional<data::Format> format = problem.FormatOf(input);
        if (!format || inputs[input]) {
            continue;
        }
        if (!source) {
            inputs[input] = RandomInput(problem, input, *format, *seed);
        } else if (IsQuantisedHere(problem, sources, input)) {
            data::MxMatrix quantised =
                data::QuantizeMx(source->read({source->type.value(), format->extent}, data::Reading::Values),
                                 format->type, input == Input::A ? data::Operand::A : data::Operand::B);
            inputs[input] = std::move(quantised.elements);
            inputs[ScalesOf(input)] = std::move(quantised.scales);
        } else {
            // MX elements that come with their scales are quantised already, so uint8 is their codes.
            const bool isCodes = problem.IsMx() && source->type == DType::Uint8;
            inputs[input] = source->read(*format, input > Input::B ? data::Reading::Values
                                                  : isCodes        ? data::Reading::Bits
                                                                   : reading);
        }
    }
    return inputs;
}

float AsFixpipeScale(float scale) { return std::bit_cast<float>(std::bit_cast<uint32_t>(scale) & 0xffffe000); }

}  // namespace cubelab::gemm
