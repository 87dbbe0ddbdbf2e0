// Where two results differ, and why. The cause is found by trying each known mistake on the data.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/data/layout.h"

namespace cubelab::data {

/// An element may be off by `absolute + relative * |want|`, plus its own `slack`. An infinity must be met exactly.
struct Tolerance {
    double relative = 0;
    double absolute = 0;
    const Matrix* slack = nullptr;
    bool equalNan = false;  // otherwise a NaN differs even from a NaN
};

inline constexpr int64_t ASSUMED_K = 1024;

/// Floats of 16 bits and more get a step of the coarser type, and the error of summing `k` terms in fp32 for a result
/// of the typical size in `want`. Other types must be equal.
Tolerance DefaultTolerance(DType gotType, const Matrix& want, int64_t k);

/// What else is known. Each part lets more mistakes be tried.
struct Circumstances {
    std::optional<Format> gotFormat;  // how `got` was stored, if not as nd
    const Buffer* gotBytes = nullptr;
    const Matrix* a = nullptr;  // of want = a * b
    const Matrix* b = nullptr;
    Layout layoutA = Layout::Nd;  // as they were meant to be stored
    Layout layoutB = Layout::Nd;
    const Matrix* unrounded = nullptr;  // what both were rounded from
    Extent tile;                        // of the map, unless that would be too large
};

struct Mismatch {
    int64_t batch;
    int64_t row;
    int64_t column;
    double got;
    double want;
};

struct TileMap {
    int64_t batch = 0;  // the first that differs
    int64_t tileRows = 0;
    int64_t tileColumns = 0;
    std::vector<std::string> lines;  // '.' is a right tile, 'x' one that is partly wrong, '#' one that is 90% wrong
};

struct Cause {
    std::string kind;  // "unknown" when no mistake fits
    std::string message;
};

struct Comparison {
    Extent extent;
    int64_t wrong = 0;
    int64_t nans = 0;  // among the wrong
    double largestError = 0;
    // The rest is set only if something is wrong.
    Mismatch first{};
    Mismatch worst{};
    TileMap map;
    Cause cause;
};

/// The matrices have one extent, and any types.
Comparison Compare(const Matrix& got, const Matrix& want, const Tolerance& tolerance, const Circumstances& known = {});

/// Lines for a person, about a comparison that found differences.
std::string Describe(const Comparison& comparison);

}  // namespace cubelab::data
