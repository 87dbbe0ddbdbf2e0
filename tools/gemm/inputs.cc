#include "tools/gemm/inputs.h"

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

bool IsQuantisedHere(const Problem& problem, const PerInput<std::string>& files, Input input)
{
    return problem.IsMx() && input <= Input::B && !files[input].empty() && files[ScalesOf(input)].empty();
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

void RequireSuitable(const Problem& problem, const PerInput<std::string>& files)
{
    for (const Input input : INPUTS) {
        const std::string& path = files[input];
        const std::optional<data::Format> format = problem.FormatOf(input);
        if (path.empty()) {
            continue;
        }
        if (!format) {
            Refuse("this problem has no use for '{}' as its {}; see --dequant and --epilogue", path, Name(input));
        }
        if (IsQuantisedHere(problem, files, input)) {
            const std::optional<DType> type = data::IsNpy(path) ? data::InspectNpy(path).type : std::nullopt;
            if (!type || !IsFloat(*type) || problem.groupAxis == GroupAxis::K) {
                Refuse("'{}' needs its scales: give --scale-{}", path, Name(input));
            }
        }
        data::RequireReadable(path, *format);
    }
}

Inputs LoadInputs(const Problem& problem, const PerInput<std::string>& files, uint64_t seed)
{
    RequireSuitable(problem, files);
    Inputs inputs;
    for (const Input input : INPUTS) {
        const std::string& path = files[input];
        const std::optional<data::Format> format = problem.FormatOf(input);
        if (!format || inputs[input]) {
            continue;
        }
        if (IsQuantisedHere(problem, files, input)) {
            data::MxMatrix quantised =
                data::QuantizeMx(data::ReadMatrix(path, {data::TypeOfFile(path, {}), format->extent}), format->type,
                                 input == Input::A ? data::Operand::A : data::Operand::B);
            inputs[input] = std::move(quantised.elements);
            inputs[ScalesOf(input)] = std::move(quantised.scales);
        } else {
            inputs[input] = path.empty() ? RandomInput(problem, input, *format, seed) : data::ReadMatrix(path, *format);
        }
    }
    return inputs;
}

float AsFixpipeScale(float scale) { return std::bit_cast<float>(std::bit_cast<uint32_t>(scale) & 0xffffe000); }

}  // namespace cubelab::gemm
