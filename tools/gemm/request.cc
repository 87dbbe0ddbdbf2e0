#include "tools/gemm/request.h"

#include "tools/data/refuse.h"

namespace cubelab::gemm {
namespace {

using data::Refuse;

/// NumPy's default types, which the cube lacks, stand for the widest of their kind that it has.
std::optional<data::ElementType> TypeFor(const std::optional<Source>& source)
{
    if (!source || !source->extent) {
        return std::nullopt;
    }
    if (!source->type) {
        Refuse("'{}' does not say what type its elements have; give --dtype", source->name);
    }
    const DType type = *source->type;
    return data::ElementTypeOf(type == DType::Fp64 ? DType::Fp32 : type == DType::Int64 ? DType::Int8 : type);
}

DType DefaultResultType(const Problem& problem)
{
    if (problem.SumsIntegers()) {
        return problem.dequant == Dequant::None ? DType::Int32 : DType::Fp16;
    }
    return Bits(problem.typeA.stored) == 16 ? problem.typeA.stored : DType::Fp32;
}

void SetTypes(const Request& request, const Sources& sources, Problem& problem)
{
    const auto ofA = request.typeA ? request.typeA : TypeFor(sources[Input::A]);
    const auto ofB = request.typeB ? request.typeB : request.typeA ? request.typeA : TypeFor(sources[Input::B]);
    problem.typeA = ofA.value_or(request.typeB ? problem.typeA : ofB.value_or(problem.typeA));
    problem.typeB = ofB.value_or(problem.typeA);
    if (const std::optional<Source>& scales = sources[Input::ScaleB];
        (scales || sources[Input::ScaleA]) && !problem.IsMx() && problem.dequant == Dequant::None) {
        const bool single = scales && scales->extent && scales->extent->Count() == 1;
        problem.dequant = sources[Input::ScaleA] ? Dequant::Token : single ? Dequant::Tensor : Dequant::Channel;
    }
    problem.typeC = request.typeC.value_or(DefaultResultType(problem));
    if (problem.SumsIntegers() && problem.typeC != DType::Int32 && problem.dequant == Dequant::None) {
        problem.dequant = Dequant::Tensor;
    }
}

void SetSizes(const Request& request, const Sources& sources, Problem& problem)
{
    const std::optional<data::Extent> a = sources[Input::A].value_or(Source()).extent;
    const std::optional<data::Extent> b = sources[Input::B].value_or(Source()).extent;
    if (!request.sizes && !(a && b)) {
        Refuse("give M N K, or both --a and --b as .npy files");
    }
    if (a && b && a->columns != b->rows) {
        Refuse("A is {} and B is {}, but A needs as many columns as B has rows", ToString(*a), ToString(*b));
    }
    const auto [m, n, k] = request.sizes ? *request.sizes : std::array{a->rows, b->columns, a->columns};
    problem.m = m;
    problem.n = n;
    problem.k = k;
    if (problem.groupAxis != GroupAxis::None) {
        return;
    }
    const int64_t batchesOfA = a ? a->batches : 1;
    const int64_t batchesOfB = b ? b->batches : 1;
    problem.batch = problem.batch != 1 ? problem.batch : batchesOfA != 1 ? batchesOfA : batchesOfB;
    if (problem.batch != 1 && problem.broadcast == Broadcast::None) {
        problem.broadcast = b && batchesOfB == 1 ? Broadcast::B : a && batchesOfA == 1 ? Broadcast::A : Broadcast::None;
    }
}

}  // namespace

Problem ProblemOf(const Request& request) { return ProblemOf(request, SourcesOf(request.files)); }

Problem ProblemOf(const Request& request, const Sources& sources)
{
    Problem problem = request.problem;
    problem.bias |= sources[Input::Bias] && !problem.Has(EpilogueStep::Bias);
    SetSizes(request, sources, problem);
    SetTypes(request, sources, problem);
    RequireMeaningful(problem);
    return problem;
}

}  // namespace cubelab::gemm
