// Runs a lambda as a kernel. Such a test needs no compiler driver, so it builds quickly and on any target.
#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <random>
#include <vector>

#include "kernel_operator.h"
#include "model/report/finding.h"
#include "model/runtime/runtime.h"

namespace cubelab::test {

inline constexpr KernelType CUBE = {1, 0};
inline constexpr KernelType VECTOR = {0, 1};
inline constexpr KernelType MIXED = {1, 2};

inline void UseChip(std::string_view name) { CurrentDevice().SelectChip(FindChip(name)); }

/// An array in GM, which the test can also read and write directly.
template <class T>
class Gm {
public:
    explicit Gm(size_t count, Contents contents = Contents::Defined)
        : data_(static_cast<T*>(CurrentDevice().Allocate(count * sizeof(T), contents))), count_(count)
    {
    }
    explicit Gm(const std::vector<T>& values) : Gm(values.size()) { std::copy(values.begin(), values.end(), data_); }
    ~Gm() { CurrentDevice().Free(data_); }
    Gm(const Gm&) = delete;
    Gm& operator=(const Gm&) = delete;

    T& operator[](size_t index) const { return data_[index]; }
    uint8_t* Address() const { return reinterpret_cast<uint8_t*>(data_); }
    std::vector<T> Values() const { return {data_, data_ + count_}; }

    template <class As = T>
    AscendC::GlobalTensor<As> Tensor() const
    {
        AscendC::GlobalTensor<As> tensor;
        tensor.SetGlobalBuffer(reinterpret_cast<As*>(data_), count_ * sdk::BITS_OF<T> / sdk::BITS_OF<As>);
        return tensor;
    }

private:
    T* data_;
    size_t count_;
};

/// The findings so far, as they were printed.
inline std::string TakeReport()
{
    std::string report;
    for (const Finding& finding : CurrentFindings().Take()) {
        report += ToString(finding);
    }
    return report;
}

/// What the launch reported. Empty for a clean run.
template <class Kernel>
std::string Launch(KernelType type, int64_t blocks, const Kernel& kernel)
{
    const LaunchStatus status = cubelab::Launch({
        .type = type,
        .blockCount = blocks,
        .entry = [](const void* closure, CoreKind) { (*static_cast<const Kernel*>(closure))(); },
        .closure = &kernel,
    });
    const std::string report = TakeReport();
    EXPECT_TRUE(status == LaunchStatus::Done || !report.empty());
    return report;
}

template <class Kernel>
std::string OnCube(const Kernel& kernel)
{
    return Launch(CUBE, 1, kernel);
}

template <class Kernel>
std::string OnVector(const Kernel& kernel)
{
    return Launch(VECTOR, 1, kernel);
}

/// Matches a report that has all of these parts.
template <class... Parts>
auto Says(const Parts&... parts)
{
    return testing::AllOf(testing::HasSubstr(parts)...);
}

/// Whole numbers from -range to range, which every type holds exactly.
template <class T>
std::vector<T> RandomValues(std::mt19937& random, size_t count, int range = 7)
{
    std::vector<T> values(count);
    for (T& value : values) {
        value = static_cast<T>(static_cast<int>(random() % (2 * range + 1)) - range);
    }
    return values;
}

inline int Between(std::mt19937& random, int low, int high) { return low + random() % (high - low + 1); }

}  // namespace cubelab::test
