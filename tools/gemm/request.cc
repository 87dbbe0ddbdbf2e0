#include "tools/gemm/request.h"

#include "tools/data/matrix_file.h"
#include "tools/data/refuse.h"

namespace cubelab::gemm {
namespace {

using data::NpyContents;
using data::Refuse;

std::optional<NpyContents> HeaderOf(const std::string& path)
{
    return data::IsNpy(path) ? std::optional(data::InspectNpy(path)) : std::nullopt;
}

/// NumPy's default types, which the cube lacks, stand for the widest of their kind that it has.
std::optional<data::ElementType> TypeFor(const std::string& path)
{
    if (!data::IsNpy(path)) {
        return std::nullopt;
    }
    const DType type = data::TypeOfFile(path, std::nullopt);
    return data::ElementTypeOf(type == DType::Fp64 ? DType::Fp32 : type == DType::Int64 ? DType::Int8 : type);
}

DType DefaultResultType(const Problem& problem)
{
    if (problem.SumsIntegers()) {
        return problem.dequant == Dequant::None ? DType::Int32 : DType::Fp16;
    }
    return Bits(problem.typeA.stored) == 16 ? problem.typeA.stored : DType::Fp32;
}

void SetTypes(const Request& request, Problem& problem)
{
    const auto ofA = request.typeA ? request.typeA : TypeFor(request.files[Input::A]);
    const auto ofB = request.typeB ? request.typeB : request.typeA ? request.typeA : TypeFor(request.files[Input::B]);
    problem.typeA = ofA.value_or(request.typeB ? problem.typeA : ofB.value_or(problem.typeA));
    problem.typeB = ofB.value_or(problem.typeA);
    problem.typeC = request.typeC.value_or(DefaultResultType(problem));
    if (problem.SumsIntegers() && problem.typeC != DType::Int32 && problem.dequant == Dequant::None) {
        problem.dequant = Dequant::Tensor;
    }
}

void SetSizes(const Request& request, Problem& problem)
{
    const std::optional<NpyContents> a = HeaderOf(request.files[Input::A]);
    const std::optional<NpyContents> b = HeaderOf(request.files[Input::B]);
    if (!request.sizes && !(a && b)) {
        Refuse("give M N K, or both --a and --b as .npy files");
    }
    if (a && b && a->extent.columns != b->extent.rows) {
        Refuse("A is {} and B is {}, but A needs as many columns as B has rows", ToString(a->extent),
               ToString(b->extent));
    }
    const auto [m, n, k] =
        request.sizes ? *request.sizes : std::array{a->extent.rows, b->extent.columns, a->extent.columns};
    problem.m = m;
    problem.n = n;
    problem.k = k;
    if (problem.groupAxis != GroupAxis::None) {
        return;
    }
    const int64_t batchesOfA = a ? a->extent.batches : 1;
    const int64_t batchesOfB = b ? b->extent.batches : 1;
    problem.batch = problem.batch != 1 ? problem.batch : batchesOfA != 1 ? batchesOfA : batchesOfB;
    if (problem.batch != 1 && problem.broadcast == Broadcast::None) {
        problem.broadcast = b && batchesOfB == 1 ? Broadcast::B : a && batchesOfA == 1 ? Broadcast::A : Broadcast::None;
    }
}

}  // namespace

Problem ProblemOf(const Request& request)
{
    Problem problem = request.problem;
    problem.bias |= !request.files[Input::Bias].empty() && !problem.Has(Step::Bias);
    SetSizes(request, problem);
    SetTypes(request, problem);
    RequireMeaningful(problem);
    return problem;
}

}  // namespace cubelab::gemm
