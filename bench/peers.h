// The libraries to compare with. Whatever can be set up beforehand is, outside the function that is timed.
#pragma once

#include <string>

#include "bench/problem.h"

namespace cubelab::bench {

Work OpenBlasSgemm(Shape shape, const Matrix& a, const Matrix& b, const Matrix& c);

/// Empty when oneDNN has nothing but its reference code for these types on this host.
Work OneDnnMatmul(Shape shape, const Matrix& a, const Matrix& b, const Matrix& c);

/// For work that is set up or run from now on.
void SetPeerThreads(int threads);

std::string DescribePeers();

/// The peers and the model read their environment as they are loaded. Unless it gives the peers `threads` threads,
/// leaves OpenBLAS to choose its own core and keeps the model's timer off, this corrects it and starts the program
/// again.
void RestartWithPeerEnvironment(int threads, char** argv);

}  // namespace cubelab::bench
