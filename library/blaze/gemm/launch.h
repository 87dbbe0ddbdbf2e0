// The problem, configuration and addresses of one launch, in the form that every part of a kernel reads.
#pragma once

#include "blaze/gemm/operands.h"
#include "cube/flags.h"

namespace Blaze::Gemm {

using Cube::FreeFlags;
using Cube::Order;
using Cube::WITHIN_BLOCK;

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
#define BLAZE_ON_3510 1
inline constexpr Tiling::Hardware CORE_BUFFERS = {0, 512 << 10, 64 << 10, 64 << 10, 256 << 10, 4 << 10, 4 << 10};
#else
#define BLAZE_ON_3510 0
inline constexpr Tiling::Hardware CORE_BUFFERS = {0, 512 << 10, 64 << 10, 64 << 10, 128 << 10, 1 << 10, 2 << 10};
#endif

/// The axis that groups divide among them. The matrices that have this axis are shared by all groups.
enum class GroupAxis : uint8_t { None, M, K };

struct Launch {
    Tiling::GemmProblem problem;
    Tiling::GemmConfig config;
    Stack a, b, c, bias, scaleA, scaleB;
    GM_ADDR workspace = nullptr;
    float scale = 1;
};

namespace Detail {

__aicore__ inline Stack StackOf(GM_ADDR address, Tiling::Matrix matrix, int64_t rows, int64_t columns,
                                const Placement& place, const BatchDims& all)
{
    Tiling::Storage storage = Tiling::StorageOf(matrix, rows, columns);
    storage.pitch = place.pitch == 0 ? storage.pitch : place.pitch;
    const int64_t stride = place.batchStride == 0 ? storage.Elements() : place.batchStride;
    return {address, storage, matrix.Bytes(stride), place.batches, all, place.listed};
}

/// An operand's exponents follow its batches. Along K, each group starts a pair of exponents of its own, so the
/// exponents of group g lie g pairs further on.
__aicore__ inline Stack ExponentsOf(GM_ADDR address, const Stack& operand, int64_t side, int64_t k, GroupAxis axis)
{
    const int64_t exponents = 2 * Tiling::DivideUp(k, Tiling::MX_DEPTH);
    if (axis == GroupAxis::K) {
        return {address, {side, exponents}, 2 * side};
    }
    return {address, {side, exponents}, side * exponents, operand.own, operand.all, operand.listed};
}

}  // namespace Detail

__aicore__ inline Launch Resolve(const Tiling::GemmProblem& problem, const Tiling::GemmConfig& config,
                                 const GemmOperands& given, GroupAxis axis)
{
    const BatchDims& all = given.placeC.batches;
    Launch launch = {problem, config};
    launch.a = Detail::StackOf(given.a, problem.a, problem.m, problem.k, given.placeA, all);
    launch.b = Detail::StackOf(given.b, problem.b, problem.k, problem.n, given.placeB, all);
    launch.c = Detail::StackOf(given.c, problem.c, problem.m, problem.n, given.placeC, all);
    launch.bias = {given.bias, {}, problem.n * problem.biasBits / 8, given.biasBatches, all, given.biasListed};
    if (axis != GroupAxis::None) {
        launch.a.own = (axis == GroupAxis::M ? launch.c : launch.b).own = ONE_FOR_ALL_BATCHES;
        launch.bias.own = {};
    }
    if (problem.microScales) {
        launch.scaleA = Detail::ExponentsOf(given.scaleA, launch.a, problem.m, problem.k, axis);
        launch.scaleB = Detail::ExponentsOf(given.scaleB, launch.b, problem.n, problem.k, axis);
    } else {
        launch.scaleB = {given.scaleB, {}, axis == GroupAxis::None ? 0 : problem.n * Tiling::CHANNEL_SCALE_BYTES};
    }
    launch.workspace = given.workspace;
    launch.scale = given.scale;
    return launch;
}

}  // namespace Blaze::Gemm
