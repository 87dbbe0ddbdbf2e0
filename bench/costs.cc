#include "bench/costs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "bench/convert.h"
#include "bench/peers.h"
#include "model/profile/program_timer.h"
#include "model/runtime/attached.h"

namespace cubelab::bench {
namespace {

constexpr Shape LARGE = {2048, 2048, 2048};
constexpr int64_t MX_GROUP = 32;

Matrix Product(Shape shape, const Matrix& a, const Matrix& b)
{
    const Matrix c(DType::Fp32, shape.m * shape.n);
    OpenBlasSgemm(shape, a, b, c)();
    return c;
}

Matrix Widened(const Matrix& narrow)
{
    const Matrix wide(DType::Fp32, narrow.Count());
    Convert(narrow, wide);
    return wide;
}

Matrix ReferenceOf(const Problem& problem) { return Product(problem.shape, Widened(problem.a), Widened(problem.b)); }

Cost Extra(std::string what, const Stage& with, const Stage& without, int mostPercent)
{
    const double percent = 100 * (with.bestSeconds / without.bestSeconds - 1);
    return {std::move(what), fmt::format("{:+.0f}% on {:.0f} ms", percent, without.bestSeconds * 1e3),
            fmt::format("at most {}%", mostPercent), percent <= mostPercent};
}

struct MxProblem : Problem {
    explicit MxProblem(DType input) : Problem(input, LARGE)
    {
        // These keep the values below 1.
        const int greatest = 127 - (input == DType::Fp8E4M3 ? 9 : 3);
        std::mt19937 random(3);
        for (const Matrix* scales : {&scalesOfA, &scalesOfB}) {
            std::generate_n(scales->Data<uint8_t>(), scales->Count(), [&] { return greatest - random() % 3; });
        }
    }

    Work Launch() const
    {
        Operands operands = Into(c);
        operands.scalesOfA = scalesOfA.Data<uint8_t>();
        operands.scalesOfB = scalesOfB.Data<uint8_t>();
        return BlazeMatmulOn3510(operands);
    }

    Matrix Reference() const
    {
        const Matrix wideA(DType::Fp32, a.Count());
        const Matrix wideB(DType::Fp32, b.Count());
        for (int64_t at = 0; at < a.Count(); ++at) {
            wideA.Data<float>()[at] = static_cast<float>(a.At(at) * scalesOfA.At(at / MX_GROUP));
        }
        for (int64_t at = 0; at < b.Count(); ++at) {
            const int64_t group = at / shape.n / MX_GROUP;
            const double scale = scalesOfB.At((group / 2 * shape.n + at % shape.n) * 2 + group % 2);
            wideB.Data<float>()[at] = static_cast<float>(b.At(at) * scale);
        }
        return Product(shape, wideA, wideB);
    }

    Matrix scalesOfA = {DType::Fp8E8M0, a.Count() / MX_GROUP};
    Matrix scalesOfB = {DType::Fp8E8M0, b.Count() / MX_GROUP};
    Matrix c = NewResult();
};

Cost CheckingAt(Shape shape, uint32_t side, int mostPercent, const RaceRules& rules)
{
    Runtime& runtime = Runtime::Current();
    const Problem problem(DType::Fp16, shape);
    const Matrix c = problem.NewResult();
    const Work launch = BlazeMatmul(problem.Into(c), side);
    std::deque<Stage> stages = {{launch, [&] { runtime.SetChecking(true); }},
                                {launch, [&] { runtime.SetChecking(false); }}};
    Race(stages, {}, rules);
    Verify(problem, c, ReferenceOf(problem));
    const std::string tiles = side == 0 ? "" : fmt::format(" in {0}x{0} tiles", side);
    return Extra("The checker, at " + ToString(shape) + tiles, stages[0], stages[1], mostPercent);
}

}  // namespace

std::vector<Cost> CostOfGelu(const RaceRules& rules)
{
    const Problem problem(DType::Fp16, LARGE);
    const Matrix plain = problem.NewResult();
    const Matrix fused = problem.NewResult();
    std::deque<Stage> stages = {{BlazeMatmulWithGelu(problem.Into(fused))}, {BlazeMatmul(problem.Into(plain))}};
    Race(stages, {}, rules);
    const Matrix reference = ReferenceOf(problem);
    for (float& x : std::span(reference.Data<float>(), reference.Count())) {
        x *= static_cast<float>(1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
    }
    Verify(problem, fused, reference);
    return {Extra("A fused GELU", stages[0], stages[1], 10)};
}

std::vector<Cost> CostOfMxFormats(const RaceRules& rules)
{
    constexpr double TARGET = 0.85;
    Device& device = CurrentDevice();
    const Chip& usual = device.GetChip();
    device.SelectChip(FindChip("dav-3510"));
    const Problem fp16(DType::Fp16, LARGE);
    const Matrix c = fp16.NewResult();
    const MxProblem formats[] = {MxProblem(DType::Fp8E4M3), MxProblem(DType::Fp4E2M1)};
    std::deque<Stage> stages = {{formats[0].Launch()}, {formats[1].Launch()}, {BlazeMatmulOn3510(fp16.Into(c))}};
    Race(stages, {}, rules);
    Verify(fp16, c, ReferenceOf(fp16));
    std::vector<Cost> costs;
    for (const MxProblem& mx : formats) {
        Verify(mx, mx.c, mx.Reference());
        const double ratio = stages.back().bestSeconds / stages[costs.size()].bestSeconds;
        costs.push_back({fmt::format("MXFP{} on dav-3510", Bits(mx.a.Type())),
                         fmt::format("{:.2f} of the speed of fp16", ratio), fmt::format("{}", TARGET),
                         ratio >= TARGET});
    }
    device.SelectChip(usual);
    return costs;
}

std::vector<Cost> CostOfChecking(const RaceRules& rules)
{
    return {CheckingAt(LARGE, 0, 10, rules), CheckingAt({1024, 1024, 1024}, 16, 40, rules)};
}

std::vector<Cost> CostOfTiming(const RaceRules& rules)
{
    const Problem problem(DType::Fp16, LARGE);
    const Matrix c = problem.NewResult();
    const Work launch = BlazeMatmul(problem.Into(c));
    std::optional<Attached<profile::ProgramTimer>> timer;
    std::deque<Stage> stages = {{launch, [&] { timer.emplace(timing::L2State::Cold, ""); }},
                                {launch, [&] { timer.reset(); }}};
    Race(stages, {}, rules);
    Verify(problem, c, ReferenceOf(problem));
    return {Extra("The timer, at " + ToString(LARGE), stages[0], stages[1], 10)};
}

std::vector<Cost> GainOfSecondThread(const RaceRules& rules)
{
    constexpr double TARGET = 1.8;
    Device& device = CurrentDevice();
    const int usual = device.Threads();
    const Problem problem(DType::Fp32, LARGE);
    const Matrix ours = problem.NewResult();
    const Matrix theirs = problem.NewResult();
    std::deque<Stage> stages;
    for (const int threads : {1, 2}) {
        const auto prepare = [&device, threads] {
            device.SetThreads(threads);
            SetPeerThreads(threads);
        };
        prepare();
        stages.push_back({BlazeMatmul(problem.Into(ours)), prepare});
        stages.push_back({OpenBlasSgemm(LARGE, problem.a, problem.b, theirs), prepare});
        stages.push_back({OneDnnMatmul(LARGE, problem.a, problem.b, theirs), prepare});
    }
    Race(stages, {}, rules);
    Verify(problem, ours, theirs);
    device.SetThreads(usual);
    SetPeerThreads(usual);
    const auto peer = [&](int first) { return std::min(stages[first].bestSeconds, stages[first + 1].bestSeconds); };
    const double gain = stages[0].bestSeconds / stages[3].bestSeconds;
    const double peerGain = peer(1) / peer(4);
    return {{"Two threads against one, in fp32", fmt::format("{:.2f} times; the peers, {:.2f}", gain, peerGain),
             fmt::format("{}, or the peers'", TARGET), gain >= std::min(TARGET, peerGain)}};
}

std::vector<Cost> CostOfLaunching(const RaceRules& rules)
{
    constexpr int MOST_MICROSECONDS = 200;
    // The best single launch would be one that ends before the other threads have woken.
    constexpr int LAUNCHES = 100;
    std::deque<Stage> stages = {{[launch = EmptyKernel()] {
        for (int count = 0; count < LAUNCHES; ++count) {
            launch();
        }
    }}};
    Race(stages, {}, rules);
    const double microseconds = stages[0].bestSeconds * 1e6 / LAUNCHES;
    return {{"An empty kernel on all cube and vector cores", fmt::format("{:.0f} us", microseconds),
             fmt::format("at most {} us", MOST_MICROSECONDS), microseconds <= MOST_MICROSECONDS}};
}

}  // namespace cubelab::bench
