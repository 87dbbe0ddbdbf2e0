// The host's chores for the tutorial's programs: starting the runtime, and arrays in the card's memory.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"

inline void Check(aclError status)
{
    if (status != ACL_SUCCESS) {
        std::fprintf(stderr, "ACL error %d\n", status);
        std::exit(1);
    }
}

/// Device 0, and a stream to launch kernels on.
struct Card {
    aclrtStream stream = nullptr;

    Card()
    {
        Check(aclInit(nullptr));
        Check(aclrtSetDevice(0));
        Check(aclrtCreateStream(&stream));
    }

    ~Card()
    {
        Check(aclrtDestroyStream(stream));
        Check(aclrtResetDevice(0));
        Check(aclFinalize());
    }

    void Wait() const { Check(aclrtSynchronizeStream(stream)); }
};

/// An array in GM.
template <class T>
class GmArray {
public:
    explicit GmArray(size_t count) : bytes_(count * sizeof(T))
    {
        Check(aclrtMalloc(&address_, bytes_, ACL_MEM_MALLOC_HUGE_FIRST));
    }

    explicit GmArray(const std::vector<T>& values) : GmArray(values.size())
    {
        Check(aclrtMemcpy(address_, bytes_, values.data(), bytes_, ACL_MEMCPY_HOST_TO_DEVICE));
    }

    GmArray(const GmArray&) = delete;
    ~GmArray() { Check(aclrtFree(address_)); }

    uint8_t* Address() const { return static_cast<uint8_t*>(address_); }

    std::vector<T> Values() const
    {
        std::vector<T> values(bytes_ / sizeof(T));
        Check(aclrtMemcpy(values.data(), bytes_, address_, bytes_, ACL_MEMCPY_DEVICE_TO_HOST));
        return values;
    }

private:
    size_t bytes_;
    void* address_ = nullptr;
};

/// Whole numbers from -4 to 4. Their sums and products are exact, so results can be compared with ==.
template <class T>
std::vector<T> SmallNumbers(size_t count, size_t seed)
{
    std::vector<T> values(count);
    for (size_t i = 0; i < count; ++i) {
        values[i] = static_cast<float>((i + seed) * (i + seed) % 1009 % 9) - 4;
    }
    return values;
}

/// The plain product of two row-major matrices, where `a` is m by k and `b` is k by n.
template <class T>
std::vector<float> Product(const std::vector<T>& a, const std::vector<T>& b, size_t m, size_t n, size_t k)
{
    std::vector<float> c(m * n);
    for (size_t i = 0; i < c.size(); ++i) {
        for (size_t p = 0; p < k; ++p) {
            c[i] += static_cast<float>(a[i / n * k + p]) * static_cast<float>(b[p * n + i % n]);
        }
    }
    return c;
}

/// Prints how many values are right, and returns the program's exit status.
inline int Report(const std::vector<float>& got, const std::vector<float>& want)
{
    size_t right = 0;
    for (size_t i = 0; i < want.size(); ++i) {
        right += got[i] == want[i] ? 1 : 0;
    }
    std::printf("%zu of %zu values are right\n", right, want.size());
    return right == want.size() ? 0 : 1;
}
