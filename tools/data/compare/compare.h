// Where two results differ, and why. The cause is found by trying each known mistake on the data.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/data/layout.h"

namespace cubelab::data {

struct Mismatch {
    int64_t batch;
    int64_t row;
    int64_t column;
    double got;
    double want;
};

/// An element may be off by `absolute + relative * |want|`, plus its own `slack`. An infinity must be met exactly.
struct Tolerance {
    double relative = 0;
    double absolute = 0;
    std::function<double(const Mismatch& at)> slack;  // called on several threads
    bool equalNan = false;                            // otherwise a NaN differs even from a NaN
};

/// What else is known. Each part lets more mistakes be tried.
struct Circumstances {
    std::optional<Format> gotFormat;  // how `got` was stored, if not as nd
    const Buffer* gotBytes = nullptr;
    const Matrix* a = nullptr;  // of want = a * b
    const Matrix* b = nullptr;
    const Matrix* packedA = nullptr;  // their elements in the order of the device, if they came so
    const Matrix* packedB = nullptr;
    Layout layoutA = Layout::Nd;  // as they were meant to be stored
    Layout layoutB = Layout::Nd;
    const Matrix* unrounded = nullptr;  // what both were rounded from
    Extent tile;                        // of the map, unless that would be too large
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

/// True if every value is the same, or is NaN in both.
bool AreEqual(const Matrix& first, const Matrix& second);

/// Lines for a person, about a comparison that found differences.
std::string Describe(const Comparison& comparison);

}  // namespace cubelab::data
