#include "bench/race.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <stdexcept>
#include <thread>

namespace cubelab::bench {
namespace {

constexpr double LEAST_TURN_SECONDS = 0.05;  // short work is repeated, so that it also runs with its threads awake
constexpr double FAR_BEHIND = 1.5;
constexpr int ROUNDS_FOR_ALL = 2;  // the first pays for page faults and code generation

double Now(clockid_t clock)
{
    timespec time = {};
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

void WaitUntilIdle()
{
    // The kernel brings other threads' CPU time up to date only at its ticks, which may be 10 ms apart.
    constexpr auto NAP = std::chrono::milliseconds(12);
    constexpr int MOST_NAPS = 100;
    for (int nap = 0; nap < MOST_NAPS; ++nap) {
        const double before = Now(CLOCK_PROCESS_CPUTIME_ID);
        std::this_thread::sleep_for(NAP);
        if (Now(CLOCK_PROCESS_CPUTIME_ID) - before < 0.001) {
            return;
        }
    }
    throw std::runtime_error("a library's idle threads keep spinning; unset OMP_WAIT_POLICY and GOMP_SPINCOUNT");
}

void TakeTurn(Stage& stage, clockid_t clock)
{
    stage.prepare();
    WaitUntilIdle();
    const double first = Now(clock);
    for (double start = first; start - first < LEAST_TURN_SECONDS;) {
        stage.work();
        const double end = Now(clock);
        stage.bestSeconds = std::min(stage.bestSeconds, end - start);
        start = end;
    }
}

bool HasDroppedOut(const Stage& stage, const std::vector<Contender>& peers)
{
    bool servesPeer = false;
    for (const Contender& peer : peers) {
        if (std::ranges::count(peer.stages, &stage) > 0) {
            if (peer.Seconds() < FAR_BEHIND * std::ranges::min(peers, {}, &Contender::Seconds).Seconds()) {
                return false;
            }
            servesPeer = true;
        }
    }
    return servesPeer;
}

}  // namespace

double Contender::Seconds() const
{
    double sum = 0;
    for (const Stage* stage : stages) {
        sum += stage->bestSeconds;
    }
    return sum;
}

void Race(std::deque<Stage>& stages, const std::vector<Contender>& peers, const RaceRules& rules)
{
    const double end = Now(CLOCK_MONOTONIC) + rules.seconds;
    for (int round = 0; round < rules.leastRounds || Now(CLOCK_MONOTONIC) < end; ++round) {
        for (Stage& stage : stages) {
            if (round < ROUNDS_FOR_ALL || !HasDroppedOut(stage, peers)) {
                TakeTurn(stage, rules.cpuTime ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC);
            }
        }
    }
}

}  // namespace cubelab::bench
