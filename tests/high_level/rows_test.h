// For the calls along rows: each test runs on both chips, in a runtime whose host functions tile for that chip.
#pragma once

#include <cmath>

#include "tests/vector/ub_test.h"

namespace cubelab::test {

using Numbers = std::vector<double>;

class OnBothChips : public testing::TestWithParam<const char*> {
protected:
    static constexpr uint32_t WORK = 16384;

    /// A tensor of exactly these values, which are rounded to its type.
    template <class T>
    AscendC::LocalTensor<T> Put(Numbers& values)
    {
        std::vector<T> elements;
        for (double& value : values) {
            elements.push_back(static_cast<T>(static_cast<float>(value)));
            value = static_cast<float>(elements.back());
        }
        ub_.Put(next_, elements);
        return Room<T>(values.size());
    }

    template <class T>
    AscendC::LocalTensor<T> Room(size_t count)
    {
        const AscendC::LocalTensor<T> tensor(AscendC::TPosition::VECCALC, next_, count);
        next_ += RoundUp(tensor.GetLength(), BLOCK_BYTES);
        EXPECT_LE(next_, WORK);
        return tensor;
    }

    template <class T>
    Numbers Get(const AscendC::LocalTensor<T>& tensor) const
    {
        Numbers values;
        for (const T& element : ub_.Get<T>(tensor.Operand().address, tensor.GetSize())) {
            values.push_back(static_cast<float>(element));
        }
        return values;
    }

    /// Element `index` of `expected` is at `index / columns * pitch + index % columns`.
    template <class T>
    void ExpectNear(const AscendC::LocalTensor<T>& tensor, const Numbers& expected, size_t columns = 1,
                    size_t pitch = 1) const
    {
        const Numbers values = Get(tensor);
        for (size_t index = 0; index < expected.size(); ++index) {
            const double tolerance = (sizeof(T) == 2 ? 1e-3 : 1e-5) * std::max(std::abs(expected[index]), floor_);
            ASSERT_NEAR(values.at(index / columns * pitch + index % columns), expected[index], tolerance)
                << "element " << index << " of the tensor at " << tensor.Operand().address;
        }
    }

    Numbers Random(size_t count, double low = -3, double high = 3)
    {
        Numbers values(count);
        for (double& value : values) {
            value = std::uniform_real_distribution(low, high)(random_);
        }
        return values;
    }

    static AscendC::LocalTensor<uint8_t> Work(uint32_t bytes) { return {AscendC::TPosition::VECCALC, WORK, bytes}; }
    bool IsWide() const { return GetParam() == std::string("950"); }
    void Forget() { next_ = 0; }

    Runtime runtime_{FindChip(GetParam())};
    Runtime::Scope scope_{runtime_};
    Ub ub_{GetParam()};
    double floor_ = 1;  // below this magnitude the tolerance is absolute

private:
    std::mt19937 random_;
    uint32_t next_ = 0;
};

/// Each value `times` times.
inline Numbers Repeated(const Numbers& values, size_t times)
{
    Numbers repeated;
    for (const double value : values) {
        repeated.insert(repeated.end(), times, value);
    }
    return repeated;
}

#define CUBELAB_ON_BOTH_CHIPS(Suite) INSTANTIATE_TEST_SUITE_P(Chips, Suite, testing::Values("910B3", "950"))

}  // namespace cubelab::test
