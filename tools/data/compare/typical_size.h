// How large the sum at an element of a reference would be without cancellation, judged from the reference alone.
//
// A matmul's elements are about as large as their row of A times their column of B, so each row and each column gets a
// size of its own. Large values that are no such sums must not count, however many they are. Two kinds are set aside:
// constants, such as a mask; and any values that have a separate, smaller population beside them.
#pragma once

#include <vector>

#include "tools/data/matrix.h"

namespace cubelab::data {

class TypicalSize {
public:
    /// Reads a sample of the matrix, and of each of its rows and columns.
    explicit TypicalSize(const Matrix& reference);

    /// Of the element that holds `value`. It is its own magnitude, where its neighbours say nothing about it.
    double At(int64_t batch, int64_t row, int64_t column, double value) const;
    /// Of the smallest population, in a row and a column of the usual size. 0 if there is none.
    double Usual() const;

private:
    /// The logarithm of a magnitude, in sixteenths of a binade.
    using Level = int32_t;

    /// Elements that lie alike beside their rows' and columns' levels.
    struct Population {
        Level lowest;
        Level peak;
    };

    void FindTail(const std::vector<int64_t>& sample);
    void FindConstants(const std::vector<int64_t>& sample);
    void MeasureLines();
    void FindPopulations(const std::vector<int64_t>& sample);

    /// True for what an activation may have made of a sum of any size.
    bool IsCutOff(double value) const;
    bool IsSum(double value) const;
    Level LevelOfLines(int64_t batch, int64_t row, int64_t column, double value) const;

    const Matrix& reference_;
    std::vector<bool> isConstant_;  // by level
    bool hasTail_ = false;
    Level usual_ = 0;
    std::vector<Level> rows_;              // beside the usual level; of all batches, as are the columns
    std::vector<Level> columns_;           // beside the rows' levels
    std::vector<Population> populations_;  // the largest first
};

}  // namespace cubelab::data
