#include "bench/comparison.h"

#include <algorithm>

#include "bench/convert.h"
#include "bench/peers.h"

namespace cubelab::bench {

Comparison Compare(const Problem& problem, const RaceRules& rules)
{
    const Shape shape = problem.shape;
    const bool converts = problem.a.Type() != DType::Fp32;
    const Matrix ofExample = problem.NewResult();
    const Matrix ofBlaze = problem.NewResult();
    const Matrix native = problem.NewResult();
    const Matrix narrowed = problem.NewResult();
    const Matrix wideA = converts ? Matrix(DType::Fp32, problem.a.Count()) : problem.a;
    const Matrix wideB = converts ? Matrix(DType::Fp32, problem.b.Count()) : problem.b;
    const Matrix wideC(DType::Fp32, native.Count());

    std::deque<Stage> stages;
    const auto add = [&](const Work& work) { return &stages.emplace_back(work); };
    const Stage* example = add(ExampleMatmul(problem.Into(ofExample)));
    const Stage* blaze = add(BlazeMatmul(problem.Into(ofBlaze)));

    std::vector<Contender> peers = {{"OpenBLAS sgemm"}, {"oneDNN fp32"}};
    if (converts) {
        Stage* conversions = add([&] {
            Convert(problem.a, wideA);
            Convert(problem.b, wideB);
            Convert(wideC, narrowed);
        });
        for (Contender& peer : peers) {
            peer = {"convert + " + peer.name, {conversions}};
        }
    }
    peers[0].stages.push_back(add(OpenBlasSgemm(shape, wideA, wideB, wideC)));
    peers[1].stages.push_back(add(OneDnnMatmul(shape, wideA, wideB, wideC)));
    if (const Work work = converts ? OneDnnMatmul(shape, problem.a, problem.b, native) : Work()) {
        peers.push_back({"oneDNN", {add(work)}});
    }

    Race(stages, peers, rules);
    Verify(problem, ofExample, wideC);
    Verify(problem, ofBlaze, wideC);

    // Without VNNI, oneDNN's int8 sums saturate at 16 bits. It counts as a peer all the same.
    if (peers.size() > 2 && CountWrong(problem, native, wideC) > 0) {
        peers.back().name += " (inexact)";
    }
    const Contender best = std::ranges::min(peers, {}, &Contender::Seconds);
    return {example->bestSeconds, blaze->bestSeconds, best.Seconds(), best.name};
}

}  // namespace cubelab::bench
