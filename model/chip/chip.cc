// Sources: the platform files of the CANN runtime, and the architecture pages of the Ascend C programming guide.
#include "model/chip/chip.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <stdexcept>

#include "model/numeric/integer.h"

namespace cubelab {
namespace {

using enum Space;

constexpr Route ROUTES_2201[] = {
    {GM, L1, Pipe::MTE2},  {GM, L0A, Pipe::MTE2},      {GM, L0B, Pipe::MTE2},       {GM, UB, Pipe::MTE2},
    {L1, L0A, Pipe::MTE1}, {L1, L0B, Pipe::MTE1},      {L1, BiasTable, Pipe::MTE1}, {L1, FixpipeBuffer, Pipe::FIX},
    {L1, GM, Pipe::MTE3},  {L0C, GM, Pipe::FIX},       {L0C, L1, Pipe::FIX},        {UB, GM, Pipe::MTE3},
    {UB, UB, Pipe::V},     {L1, L0BIndex, Pipe::MTE1},
};

constexpr Route ROUTES_3510[] = {
    {GM, L1, Pipe::MTE2},        {GM, UB, Pipe::MTE2},           {L1, L0A, Pipe::MTE1},       {L1, L0B, Pipe::MTE1},
    {L1, BiasTable, Pipe::MTE1}, {L1, FixpipeBuffer, Pipe::FIX}, {L1, UB, Pipe::MTE1},        {L0C, GM, Pipe::FIX},
    {L0C, L1, Pipe::FIX},        {L0C, UB, Pipe::FIX},           {UB, GM, Pipe::MTE3},        {UB, L1, Pipe::MTE3},
    {UB, UB, Pipe::V},           {L1, L0AScales, Pipe::MTE1},    {L1, L0BScales, Pipe::MTE1},
};

// Buffers have their physical size, since public programs use the reserved parts (observed). The Fixpipe buffer has
// the size that CATLASS allocates (observed).
constexpr Architecture ARCHITECTURES[] = {
    {
        .number = 2201,
        .name = "dav-2201",
        .defaultChip = "910B3",
        .bufferBytes = {0, 512 * KIB, 64 * KIB, 64 * KIB, 128 * KIB, 1 * KIB, 7 * KIB, 192 * KIB, 0, 0, 16 * KIB},
        .documentedFixpipeBytes = 2 * KIB,
        .documentedUbBytes = 192 * KIB,
        .reservedBytes = 256,
        .vectorRegisterBytes = 0,
        .socVersion = 1,
        .routes = ROUTES_2201,
        .mmadInputs = {DType::Fp16, DType::Bf16, DType::Fp32, DType::Int8, DType::Int4},
        .hf32MantissaBits = 11,  // assumed
        .biasUnitBytes = 64,
        .nzMatrixUnitBytes = L0C_FRACTAL_BYTES,
        .features = {Feature::ZzInL0A, Feature::KDirectionAlign, Feature::FillL0, Feature::LoadBoundary,
                     Feature::Sparse, Feature::WideFloatNz, Feature::QuantPreShift, Feature::TransposeToL0A,
                     Feature::SpareGmBlock},
    },
    {
        .number = 3510,
        .name = "dav-3510",
        .defaultChip = "950PR_9589",
        .bufferBytes = {0, 512 * KIB, 64 * KIB, 64 * KIB, 256 * KIB, 4 * KIB, 16 * KIB, 256 * KIB, 4 * KIB, 4 * KIB},
        .documentedFixpipeBytes = 4 * KIB,
        .documentedUbBytes = 248 * KIB,
        .reservedBytes = 0,
        .vectorRegisterBytes = 256,
        .socVersion = 4,
        .routes = ROUTES_3510,
        .mmadInputs = {DType::Fp16, DType::Bf16, DType::Fp32, DType::Int8, DType::Fp8E4M3, DType::Fp8E5M2,
                       DType::HiFloat8, DType::Fp4E2M1, DType::Fp4E1M2},
        .hf32MantissaBits = 10,
        .biasUnitBytes = 32,
        .nzMatrixUnitBytes = L0C_ROW_BYTES,
        .features = {Feature::DisableGemv,   Feature::Load2DV2,        Feature::LoadWithStride, Feature::DnToNz,
                     Feature::NzToDn,        Feature::NestedCopies,    Feature::SmallC0,        Feature::PixelsToUb,
                     Feature::ByteCopyToL1,  Feature::FullFixpipeToL1, Feature::WideQuantModes, Feature::CompactPad,
                     Feature::Bf16Bias,      Feature::WideCopyFields,  Feature::Mutex,          Feature::PairFlags,
                     Feature::InOrderVector, Feature::PipeCrossWait,   Feature::WideVectorUnit, Feature::FullReset,
                     Feature::FlushToZero,   Feature::FusedMulAdd,     Feature::ScalarAtomics,  Feature::BatchedSync,
                     Feature::DumpOfTables},
    },
};

constexpr const Architecture* DAV_2201 = &ARCHITECTURES[0];
constexpr const Architecture* DAV_3510 = &ARCHITECTURES[1];

// clang-format off
constexpr Chip CHIPS[] = {
    // name         arch    cores  MHz   L2  GiB HBM  L2 rate
    {"910B1",       DAV_2201, 24, 1850, 192,  64, 32, 110},
    {"910B2",       DAV_2201, 24, 1800, 192,  64, 32, 110},
    {"910B2C",      DAV_2201, 24, 1800, 192,  64, 32, 110},  // memory assumed
    {"910B3",       DAV_2201, 20, 1800, 192,  64, 32, 110},
    {"910B4",       DAV_2201, 20, 1500,  96,  32, 32, 110},
    {"910B4-1",     DAV_2201, 20, 1500, 168,  32, 32, 110},
    {"910_9391",    DAV_2201, 24, 1850, 192,  64, 32, 110},
    {"910_9392",    DAV_2201, 24, 1850, 192,  64, 32, 110},
    {"910_9381",    DAV_2201, 24, 1800, 192,  64, 32, 110},
    {"910_9382",    DAV_2201, 24, 1800, 192,  64, 32, 110},
    {"910_9372",    DAV_2201, 20, 1800, 192,  64, 32, 110},
    {"910_9362",    DAV_2201, 20, 1500, 168,  64, 32, 110},
    {"910_9363",    DAV_2201, 20, 1500, 168,  32, 32, 110},
    {"950PR_9599",  DAV_3510, 36, 1800, 128, 128, 31, 100},
    {"950PR_9589",  DAV_3510, 32, 1650, 128, 128, 31, 100},
    {"950PR_958b",  DAV_3510, 32, 1650, 112, 112, 27, 100},
    {"950PR_9579",  DAV_3510, 28, 1650, 128, 128, 31, 100},
    {"950PR_957b",  DAV_3510, 28, 1650, 112, 112, 27, 100},
    {"950PR_957bx", DAV_3510, 28, 1650, 112, 112, 27, 100},
    {"950PR_957c",  DAV_3510, 28, 1650, 112,  84, 27, 100},
    {"950PR_957d",  DAV_3510, 28, 1650,  96,  96, 23, 100},
    {"950PR_950z",  DAV_3510,  4, 1650,  16,  24,  4, 100},
    {"950DT_9591",  DAV_3510, 36, 1800, 128, 144, 80, 100},
    {"950DT_9592",  DAV_3510, 36, 1800, 128,  96, 80, 100},
    {"950DT_9595",  DAV_3510, 36, 1800, 128,  96, 61, 100},
    {"950DT_9596",  DAV_3510, 36, 1800, 128,  64, 61, 100},
    {"950DT_95A1",  DAV_3510, 36, 1800, 128, 144, 80, 100},
    {"950DT_95A2",  DAV_3510, 36, 1800, 128,  96, 80, 100},
    {"950DT_9581",  DAV_3510, 32, 1650, 128, 144, 80, 100},
    {"950DT_9581x", DAV_3510, 32, 1650, 128, 144, 80, 100},
    {"950DT_9582",  DAV_3510, 32, 1650, 128,  96, 80, 100},
    {"950DT_9582x", DAV_3510, 32, 1650, 128,  96, 80, 100},
    {"950DT_9583",  DAV_3510, 32, 1650, 112, 126, 70, 100},
    {"950DT_9584",  DAV_3510, 32, 1650, 112,  84, 70, 100},
    {"950DT_9585",  DAV_3510, 32, 1650, 128,  96, 61, 100},
    {"950DT_9586",  DAV_3510, 32, 1650, 128,  64, 61, 100},
    {"950DT_9587",  DAV_3510, 32, 1650, 112,  84, 54, 100},
    {"950DT_9588",  DAV_3510, 32, 1650, 112,  56, 54, 100},
    {"950DT_9571",  DAV_3510, 28, 1650, 128, 144, 80, 100},
    {"950DT_9572",  DAV_3510, 28, 1650, 128,  96, 80, 100},
    {"950DT_9573",  DAV_3510, 28, 1650, 112, 126, 70, 100},
    {"950DT_9574",  DAV_3510, 28, 1650, 112,  84, 70, 100},
    {"950DT_9575",  DAV_3510, 28, 1650, 128,  96, 61, 100},
    {"950DT_9576",  DAV_3510, 28, 1650, 128,  64, 61, 100},
    {"950DT_9577",  DAV_3510, 28, 1650, 112,  84, 54, 100},
    {"950DT_9578",  DAV_3510, 28, 1650, 112,  56, 54, 100},
    {"950DT_950x",  DAV_3510,  8, 1650,  32,  24, 19, 100},
    {"950DT_950y",  DAV_3510,  8, 1650,  32,  16, 14, 100},
};
// clang-format on

// A family or a series, and the member that it stands for.
constexpr std::pair<std::string_view, std::string_view> FAMILIES[] = {
    {"910B", "910B3"},
    {"910_93", "910_9391"},
    {"950", "950PR_9589"},
    {"950PR", "950PR_9589"},
    {"950DT", "950DT_9581"},
    {"950DT_957x", "950DT_9571"},
    {"950DT_958x", "950DT_9581"},
    {"950DT_959x", "950DT_9591"},
    {"950DT_95Ax", "950DT_95A1"},
};

}  // namespace

const Route* Architecture::FindRoute(Space from, Space to) const
{
    const auto found = std::ranges::find_if(routes, [&](Route route) { return route.from == from && route.to == to; });
    return found == routes.end() ? nullptr : &*found;
}

std::span<const Architecture> Architectures() { return ARCHITECTURES; }
std::span<const Chip> Chips() { return CHIPS; }
const Chip& DefaultChip() { return FindChip(ARCHITECTURES[0].defaultChip); }

const Architecture* FindArchitecture(int number)
{
    const auto* found = std::ranges::find(ARCHITECTURES, number, &Architecture::number);
    return found == std::end(ARCHITECTURES) ? nullptr : found;
}

const Chip& FindChip(std::string_view name)
{
    constexpr std::string_view BRAND = "Ascend";
    std::string_view wanted = boost::istarts_with(name, BRAND) ? name.substr(BRAND.size()) : name;
    std::string known;
    for (const Architecture& arch : ARCHITECTURES) {
        wanted = boost::iequals(wanted, arch.name) ? arch.defaultChip : wanted;
        known += fmt::format(" {}", arch.name);
    }
    for (const auto& [family, member] : FAMILIES) {
        wanted = boost::iequals(wanted, family) ? member : wanted;
        known += fmt::format(" {}", family);
    }
    for (const Chip& chip : CHIPS) {
        if (boost::iequals(wanted, chip.name)) {
            return chip;
        }
        known += fmt::format(" {}", chip.name);
    }
    throw std::invalid_argument(fmt::format("unknown chip '{}'; the names are:{}", name, known));
}

}  // namespace cubelab
