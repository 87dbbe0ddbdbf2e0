// Where the tests of the quantisation, filter and layout calls keep their operands. The result is at 0.
#pragma once

#include "tests/vector/ub_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test::operands {

inline constexpr uint32_t SOURCE = 10240;
inline constexpr uint32_t SCALES = 20480;  // or a mask
inline constexpr uint32_t OFFSETS = 22528;
inline constexpr uint32_t SPARE = 24576;
inline constexpr const char* CHIPS[] = {"910B3", "950"};

template <class T>
AscendC::LocalTensor<T> Sized(uint32_t address, uint32_t count)
{
    return {AscendC::TPosition::VECCALC, address, count};
}

inline AscendC::LocalTensor<uint8_t> Spare(uint32_t bytes) { return Sized<uint8_t>(SPARE, bytes); }
inline bool HasRegisters(std::string_view chip) { return chip == "950"; }

/// What is reported when the host reads the 64 bytes that the kernel leaves at 0. UB starts unwritten.
inline std::string ReportOfResult(const char* chip, const std::function<void()>& kernel)
{
    UseChip(chip);
    const Gm<uint8_t> out(64);
    const std::string report = OnVector([&] {
        kernel();
        AscendC::DataCopy(out.Tensor(), At<uint8_t>(0), 64);
    });
    std::array<uint8_t, 64> host;
    CurrentDevice().HostCopy(host.data(), out.Address(), host.size(), __builtin_return_address(0));
    return report + TakeReport();
}

template <class T>
std::vector<float> AsFloats(const std::vector<T>& values)
{
    return {values.begin(), values.end()};
}

}  // namespace cubelab::test::operands
