// What the tests of model/simd share: a fixture for each path, and operands that notice stray accesses.
#pragma once

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "model/numeric/integer.h"
#include "model/simd/paths.h"
#include "model/simd/simd.h"

namespace cubelab::simd {

using Bytes = std::vector<std::byte>;

template <class T>
T Get(const std::byte* from)
{
    T value;
    std::memcpy(&value, from, sizeof(T));
    return value;
}

template <class T>
void Put(std::byte* to, T value)
{
    std::memcpy(to, &value, sizeof(T));
}

/// Random bytes between two pages that cannot be touched. They lie against one of those, at no special alignment.
class Operand {
public:
    Operand(int64_t bytes, std::mt19937_64& random)
        : bytes_(bytes),
          inner_(RoundUp(bytes, PAGE)),
          map_(static_cast<std::byte*>(mmap(nullptr, inner_ + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0))),
          data_(map_ + PAGE + (random() % 4 == 0 ? 0 : inner_ - bytes))
    {
        mprotect(map_ + PAGE, inner_, PROT_READ | PROT_WRITE);
        for (int64_t at = 0; at < bytes; at += 8) {
            const uint64_t bits = random();
            std::memcpy(data_ + at, &bits, std::min<int64_t>(8, bytes - at));
        }
    }
    Operand(const Operand&) = delete;
    Operand& operator=(const Operand&) = delete;
    ~Operand() { munmap(map_, inner_ + 2 * PAGE); }

    std::byte* Data() const { return data_; }
    Bytes Copy() const { return {data_, data_ + bytes_}; }

    testing::AssertionResult Equals(const Bytes& expected) const
    {
        const auto [wanted, found] = std::mismatch(expected.begin(), expected.end(), data_);
        if (wanted == expected.end()) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << "byte " << found - data_ << " is " << std::to_integer<int>(*found)
                                           << ", not " << std::to_integer<int>(*wanted);
    }

private:
    static constexpr int64_t PAGE = 64 * KIB;  // the largest that Linux uses

    int64_t bytes_;
    int64_t inner_;
    std::byte* map_;
    std::byte* data_;
};

class PathTest : public testing::TestWithParam<std::string_view> {
protected:
    void SetUp() override { ASSERT_TRUE(SelectPath(GetParam())); }
    void TearDown() override { SelectPath(before_); }

    /// The standard's distributions differ from one library to another.
    int64_t Between(int64_t least, int64_t most) { return least + random_() % (most - least + 1); }

    /// What a stride has beyond its least: often nothing, and otherwise any number of bytes.
    int64_t Gap() { return Between(0, 1) == 0 ? 0 : Between(1, 70); }

    std::mt19937_64 random_{1};

private:
    std::string_view before_ = CurrentPath();
};

inline std::string PathName(const testing::TestParamInfo<std::string_view>& info)
{
    std::string name(info.param);
    std::ranges::replace(name, '-', '_');
    return name;
}

#define CUBELAB_ON_EVERY_PATH(Suite) INSTANTIATE_TEST_SUITE_P(Simd, Suite, testing::ValuesIn(Paths()), PathName)

}  // namespace cubelab::simd
