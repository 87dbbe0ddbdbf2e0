// Choosing a kernel and its configuration. Nothing is built, allocated or run here.
#pragma once

#include "tools/gemm/request.h"

namespace cubelab::gemm {

struct Plan {
    const Chip* chip;
    Problem problem;
    GemmConfig config;
    bool scalesInFixpipe = false;  // or else on the vector cores
    // The kernel has vector cores. One that has them also runs every configuration that needs none, so a search may set
    // this for all its candidates and build once.
    bool mixed = false;

    /// The vector cores work on every tile.
    bool IsFused() const { return !problem.epilogue.empty() || (problem.dequant != Dequant::None && !scalesInFixpipe); }
    Blaze::Tiling::GemmProblem ForTiling() const;
    int64_t WorkspaceBytes() const;
};

Blaze::Tiling::Hardware HardwareOf(const Chip& chip);

/// Chooses what `fixed` leaves open. Refuses, with the reason, what the chip or the library cannot do.
Plan Choose(const Problem& problem, const Chip& chip, const GemmConfig& fixed = Blaze::Tiling::OpenConfig());

}  // namespace cubelab::gemm
