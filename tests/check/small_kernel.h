// The steps of a matmul on dav-2201, short enough that a kernel with one bug fits on a screen.
#pragma once

#include <filesystem>
#include <source_location>

#include "tests/sdk/kernel_test.h"

namespace cubelab::test {

using namespace AscendC;
using enum HardEvent;

class Check : public testing::Test {
protected:
    Check() { UseChip("910B3"); }

    template <class T>
    static LocalTensor<T> At(TPosition position, uint32_t address, uint32_t count = 0)
    {
        return {position, address, count};
    }

    /// Every value is 1.
    Gm<half> ones{std::vector<half>(1 << 17, 1)};
    Gm<float> result{1 << 15};
    const GlobalTensor<half> in = ones.Tensor();
    const GlobalTensor<float> out = result.Tensor();
    const LocalTensor<half> a1 = At<half>(TPosition::A1, 0);
    const LocalTensor<half> b1 = At<half>(TPosition::B1, 128 * KIB);
    const LocalTensor<half> a0 = At<half>(TPosition::A2, 0);
    const LocalTensor<half> b0 = At<half>(TPosition::B2, 0);
    const LocalTensor<float> c0 = At<float>(TPosition::CO1, 0);
    const LocalTensor<float> ub = At<float>(TPosition::VECCALC, 0);

    /// What copying the first values of the result to the host reports.
    std::string CopyBack(int64_t count) const { return CopyBack(result.Address(), count * sizeof(float)); }

    static std::string CopyBack(const void* address, int64_t bytes)
    {
        std::vector<std::byte> host(bytes);
        CurrentDevice().HostCopy(host.data(), address, bytes, __builtin_return_address(0));
        return TakeReport();
    }
};

/// A line of the calling file, counted from the caller's, as a report names it.
inline std::string Line(int offset, std::source_location here = std::source_location::current())
{
    return std::filesystem::path(here.file_name()).filename().string() + ":" + std::to_string(here.line() + offset);
}

template <HardEvent EVENT>
void HandOver(int id = 0)
{
    SetFlag<EVENT>(id);
    WaitFlag<EVENT>(id);
}

/// A row-major matrix to NZ, with columns of fractals `pitch` rows apart.
template <class T>
void CopyIn(const LocalTensor<T>& to, const GlobalTensor<T>& from, int rows, int columns, int pitch = 0)
{
    DataCopy(to, from, Nd2NzParams(1, rows, columns, 0, columns, pitch != 0 ? pitch : RoundUp(rows, 16), 1, 0));
}

/// Fractals, in the order in which they lie.
template <class T>
void Load(const LocalTensor<T>& to, const LocalTensor<T>& from, int fractals, int stride = 1)
{
    LoadData(to, from, LoadData2DParams(0, fractals, stride, 0, 0, false, 0));
}

inline MmadParams Sizes(int m, int n, int k, bool starts = true, uint8_t unitFlag = 0)
{
    return {m, n, k, unitFlag, false, starts};
}

inline void Store(const GlobalTensor<float>& to, const LocalTensor<float>& from, int m, int n, int pitch = 0,
                  uint8_t unitFlag = 0)
{
    FixpipeParamsV220 params(n, m, pitch != 0 ? pitch : RoundUp(m, 16), n, false);
    params.unitFlag = unitFlag;
    Fixpipe(to, from, params);
}

/// Puts that many fractals of real data in L0A and in L0B.
inline void LoadFactors(const GlobalTensor<half>& in, int fractals)
{
    const LocalTensor<half> l1(TPosition::A1, 0, fractals * 256);
    DataCopy(l1, in, fractals * 256);
    HandOver<MTE2_MTE1>();
    Load(LocalTensor<half>(TPosition::A2, 0, 0), l1, fractals);
    Load(LocalTensor<half>(TPosition::B2, 0, 0), l1, fractals);
    HandOver<MTE1_M>();
}

/// Matches a report of exactly one finding that has all of these parts.
template <class... Parts>
auto SaysOnly(const char* kind, const Parts&... parts)
{
    return testing::AllOf(Says(std::string("[") + kind + "]\n", parts...),
                          testing::Not(testing::ContainsRegex("\n[^ ]")));
}

}  // namespace cubelab::test
