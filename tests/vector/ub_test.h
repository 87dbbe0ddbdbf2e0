// Runs a lambda on a vector core whose UB the test has filled, and gives UB back.
#pragma once

#include "tests/sdk/kernel_test.h"

namespace cubelab::test {

/// The start of UB, on the host.
class Ub {
public:
    static constexpr uint32_t BYTES = 32768;
    static constexpr uint8_t UNTOUCHED = 0xa5;

    explicit Ub(const char* chip = "910B3") : bytes_(std::vector<uint8_t>(BYTES, UNTOUCHED)) { UseChip(chip); }

    template <class T>
    void Put(int64_t address, const std::vector<T>& values)
    {
        std::memcpy(&bytes_[address], values.data(), values.size() * sizeof(T));
    }

    template <class T>
    std::vector<T> Get(int64_t address, size_t count) const
    {
        std::vector<T> values(count);
        std::memcpy(values.data(), &bytes_[address], count * sizeof(T));
        return values;
    }

    /// What the launch reported.
    std::string Try(const std::function<void()>& kernel)
    {
        using namespace AscendC;
        const std::string report = OnVector([&] {
            const LocalTensor<uint8_t> all(TPosition::VECCALC, 0, BYTES);
            DataCopy(all, bytes_.Tensor(), BYTES);
            PipeBarrier<PIPE_ALL>();
            kernel();
            PipeBarrier<PIPE_ALL>();
            DataCopy(bytes_.Tensor(), all, BYTES);
        });
        // The copy has the work buffers too, which are no output of the kernel.
        CurrentDevice().HostCopy(bytes_.Address(), bytes_.Values().data(), BYTES, nullptr);
        return report;
    }

    void Run(const std::function<void()>& kernel) { EXPECT_EQ(Try(kernel), ""); }

private:
    Gm<uint8_t> bytes_;
};

template <class T>
AscendC::LocalTensor<T> At(uint32_t address)
{
    return {AscendC::TPosition::VECCALC, address, static_cast<uint32_t>((Ub::BYTES - address) * 8 / sdk::BITS_OF<T>)};
}

template <class T>
T* PointerAt(uint32_t address)
{
    return reinterpret_cast<T*>(At<uint8_t>(address).GetPhyAddr());
}

template <class T, class Function>
std::vector<T> Tabulate(int count, const Function& function)
{
    std::vector<T> values(count);
    for (int index = 0; index < count; ++index) {
        values[index] = static_cast<T>(function(index));
    }
    return values;
}

template <class T>
std::vector<T> Iota(int count)
{
    return Tabulate<T>(count, std::identity());
}

}  // namespace cubelab::test
