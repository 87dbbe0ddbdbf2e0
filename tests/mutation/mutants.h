// Removes each set, wait, pair of them and barrier of a kernel in turn. A mutant is one chain of calls, or two for a
// pair, gone from every core and iteration. A test program that has made mutants prints their counts as it ends.
#pragma once

#include "tests/mutation/recording.h"

namespace cubelab::test {

/// The first mutant that the checker misses, or reports although it is harmless. Empty if there is none.
std::string FirstMisjudgedMutant(const Recording& recording);

}  // namespace cubelab::test
