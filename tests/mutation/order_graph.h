// A second opinion on races, by brute force: the documented orderings as the edges of a graph, and a search of it for
// every pair of instructions that share a byte. It shares no code with the checker.
#pragma once

#include "tests/mutation/recording.h"

namespace cubelab::test {

/// Sets, and the waits that take them, by their places in a program. Only one between cores has several of either.
struct Signal {
    std::vector<size_t> sets;
    std::vector<size_t> waits;
};

/// Every set of the program has its wait.
std::vector<Signal> SignalsOf(const LaunchInfo& launch, const Program& program);

/// Two instructions whose order matters, and that no rule of the hardware keeps in order.
using Conflict = std::pair<size_t, size_t>;

std::vector<Conflict> ConflictsOf(const LaunchInfo& launch, const Program& program);

/// Whether one of each conflict still ends before the other starts when the instructions `removed` do nothing.
bool StaysOrdered(const Program& program, const std::vector<Signal>& signals, const std::vector<Conflict>& conflicts,
                  const std::vector<bool>& removed);

}  // namespace cubelab::test
