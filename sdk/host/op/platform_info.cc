#include "sdk/host/op/platform_info.h"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>

#include "model/runtime/runtime.h"
#include "sdk/host/op/chip_family.h"
#include "tiling/platform/platform_ascendc.h"

using platform_ascendc::CoreMemType;
using platform_ascendc::PlatformAscendC;

namespace cubelab::op {
namespace {

constexpr std::string_view FAMILIES[] = {"Ascend910B", "Ascend910_93", "Ascend950"};

/// The instructions that operators ask for, to tell chips apart, and their types. From the vendor's platform files.
void AddInstructions(const Architecture& arch, std::vector<PlatformValue>& values)
{
    const auto add = [&](bool exists, const char* name, const std::string& types) {
        if (exists) {
            values.push_back({"AICoreintrinsicDtypeMap", name, types.c_str()});
        }
    };
    const bool hasFp8 = arch.mmadInputs.Has(DType::Fp8E4M3);
    const std::string integers = "u8,s8,u16,s16,u32,s32,";
    const std::string copied = integers + "f16,bf16,f32" + (hasFp8 ? ",hif8,f8" : "");
    add(true, "Intrinsic_mmad",
        std::string("s8,s32s8s8,f16f16f16,f32f16f16,f162f32,f322f32,h322f32,") +
            (hasFp8 ? "bf162f32,s4,s32s4s4,e4m3e4m3,e4m3e5m2,e5m2e4m3,e5m2e5m2" : "u8,u32u8u8,f162f16,f32f32f32"));
    add(true, "Intrinsic_data_move_l12bt", integers + "f16,f32" + (arch.Has(Feature::Bf16Bias) ? ",bf16" : ""));
    add(true, "Intrinsic_data_move_out2l1_nd2nz", copied);
    add(arch.Has(Feature::DnToNz), "Intrinsic_data_move_out2l1_dn2nz", copied);
    add(arch.FindRoute(Space::L1, Space::UB) != nullptr, "Intrinsic_data_move_l12ub", integers + "f16,f32");
    add(true, "Intrinsic_fix_pipe_l0c2out", "f32,s32,f16");
    add(true, "Intrinsic_fix_pipe_l0c2l1", "f32,s32,f16");
    add(arch.FindRoute(Space::L0C, Space::UB) != nullptr, "Intrinsic_fix_pipe_l0c2ub", "f32,s32,f16");
    add(true, "Intrinsic_fix_pipe_pre_conv_cast", "f322f16,f322bf16");
    add(true, "Intrinsic_fix_pipe_unit_list", "pre_conv,pre_act,post_transform");
}

}  // namespace

std::string_view FamilyOf(const Chip& chip)
{
    return *std::ranges::find_if(FAMILIES, [&](std::string_view family) { return chip.SocName().starts_with(family); });
}

bool IsInFamily(const Chip& chip, std::string_view family)
{
    // Operators of 2025 have the older name.
    return boost::iequals(FamilyOf(chip), boost::iequals(family, "ascend910_95") ? "Ascend950" : family);
}

std::vector<PlatformValue> PlatformValues(const Chip& chip)
{
    std::vector<PlatformValue> values;
    const char* section = "version";
    const auto add = [&](const char* key, const auto& value) {
        values.push_back({section, key, fmt::to_string(value).c_str()});
    };
    const fe::PlatFormInfos platform(chip);
    const auto bytes = [&](fe::LocalMemType memory) { return platform.MemoryBytes(memory); };
    add("SoC_version", chip.SocName());
    add("Short_SoC_version", FamilyOf(chip));
    add("NpuArch", chip.arch->number);

    section = "SoCInfo";
    add("ai_core_cnt", chip.cubeCores);
    add("cube_core_cnt", chip.cubeCores);
    add("vector_core_cnt", chip.VectorCores());
    add("memory_size", bytes(fe::LocalMemType::HBM));
    add("l2_size", bytes(fe::LocalMemType::L2));
    add("core_type_list", "CubeCore,VectorCore");
    add("cube_vector_combine", "split");
    add("support_bf16", 1);

    section = "AICoreSpec";
    add("cube_freq", chip.megahertz);
    add("l0_a_size", bytes(fe::LocalMemType::L0_A));
    add("l0_b_size", bytes(fe::LocalMemType::L0_B));
    add("l0_c_size", bytes(fe::LocalMemType::L0_C));
    add("l1_size", bytes(fe::LocalMemType::L1));
    add("ub_size", bytes(fe::LocalMemType::UB));
    add("bt_size", chip.arch->Capacity(Space::BiasTable));
    add("fb0_size", chip.arch->documentedFixpipeBytes);
    add("ubblock_size", 32);

    section = "AICoreMemoryRates";
    add("ddr_rate", chip.hbmBytesPerCycle);
    add("l2_rate", chip.l2BytesPerCycle);

    AddInstructions(*chip.arch, values);
    return values;
}

}  // namespace cubelab::op

namespace fe {

PlatFormInfos::PlatFormInfos() : PlatFormInfos(cubelab::CurrentDevice().GetChip()) {}

uint32_t PlatFormInfos::CoreCount(const char* kind) const
{
    return kind == std::string_view("VectorCore") ? chip_->VectorCores() : chip_->cubeCores;
}

// The two enumerations of memories agree. Only PlatformAscendC leaves out the reserved bytes.
uint64_t PlatFormInfos::MemoryBytes(LocalMemType memory) const
{
    uint64_t bytes = 0;
    PlatformAscendC(*chip_).GetCoreMemSize(static_cast<CoreMemType>(memory), bytes);
    return bytes + (memory == LocalMemType::L1 || memory == LocalMemType::UB ? chip_->arch->reservedBytes : 0);
}

void PlatFormInfos::GetLocalMemBw(const LocalMemType& memory, uint64_t& bytesPerCycle) const
{
    PlatformAscendC(*chip_).GetCoreMemBw(static_cast<CoreMemType>(memory), bytesPerCycle);
}

}  // namespace fe

PlatformAscendC::PlatformAscendC(fe::PlatFormInfos* platform)
    : chip_(platform == nullptr ? &cubelab::CurrentDevice().GetChip() : &platform->GetChip())
{
}
