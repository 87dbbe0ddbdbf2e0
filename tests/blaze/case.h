// Runs one kernel on one random problem, and compares every element of C with a plain reference.
//
// Kernels come with their types erased, so this is compiled once. Inputs are small whole numbers: sums are then exact
// in any order.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "tiling/gemm_tiling.h"

namespace cubelab::test {

struct Element {
    uint32_t (*encode)(float value) = nullptr;
    float (*decode)(uint32_t code) = nullptr;
};

struct Addresses {
    uint8_t *a, *b, *c, *bias, *workspace, *scaleA, *scaleB, *groups;
};

enum class Grouping { None, M, K };

struct Case {
    Blaze::Tiling::GemmProblem problem;
    Blaze::Tiling::GemmConfig config;
    float scale = 1;              // of Fixpipe
    std::vector<int64_t> groups;  // their sizes
    /// What the epilogue makes of a sum.
    std::function<double(double sum, int64_t batch, int64_t row, int64_t column)> finish;
    double tolerance = 0;  // relative to the value, or to 1 below it
    /// The matrix of A, and of B, that each batch reads, if not its own.
    std::vector<int64_t> batchesOfA, batchesOfB;
    bool mutates = false;  // also tests the checker, on the kernel without each of its flags and barriers
};

struct Subject {
    int arch;
    Blaze::Tiling::GemmProblem form;  // of no size
    Element a, b, c, bias;
    bool mixed = false;
    bool scalesInFixpipe = false;
    Grouping grouping = Grouping::None;
    std::function<void(const Case&, const Addresses&)> kernel;
};

/// The sizes, with a configuration drawn from all that the subject can run.
Case RandomCase(std::mt19937& random, const Subject& subject, int64_t m, int64_t n, int64_t k, int64_t batch = 1);

/// With random sizes too, which have tails on every axis.
Case RandomCase(std::mt19937& random, const Subject& subject);

/// What went wrong, or nothing.
std::string Failure(const Subject& subject, const Case& given);

/// The first failure in random cases, and in sizes of 0 and 1.
std::string FirstFailure(const Subject& subject, int rounds = 12);

/// The first failure in small, ragged and deep shapes, each with the configuration that ChooseConfig gives it.
std::string FirstFailureByDefault(const Subject& subject);

}  // namespace cubelab::test
