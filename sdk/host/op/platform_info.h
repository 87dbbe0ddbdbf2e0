// A chip as sections of named values, which is how operators that do not use PlatformAscendC ask about it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sdk/host/op/text.h"

// The vendor's header has these, and operators count on them.
using std::map;
using std::string;
using std::vector;

namespace cubelab {

struct Chip;

namespace op {

struct PlatformValue {
    const char* section;
    const char* key;
    ge::AscendString value;
};

std::vector<PlatformValue> PlatformValues(const Chip& chip);

}  // namespace op
}  // namespace cubelab

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
public:
    using Section = std::map<std::string, std::string>;

    /// Of the chip that the program runs on.
    PlatFormInfos();
    explicit PlatFormInfos(const cubelab::Chip& chip) : chip_(&chip) {}
    const cubelab::Chip& GetChip() const { return *chip_; }
    uint64_t MemoryBytes(LocalMemType memory) const;

    bool Init() { return true; }
    /// The cube cores (assumed: on the card it follows the kind of the operator's kernel).
    uint32_t GetCoreNum() const { return CoreCount("AiCore"); }
    uint32_t GetCoreNumWithLock() const { return GetCoreNum(); }
    uint32_t GetCoreNumByType(const std::string& kind) const { return CoreCount(kind.c_str()); }
    void GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const { bytes = MemoryBytes(memory); }
    void GetLocalMemBw(const LocalMemType& memory, uint64_t& bytesPerCycle) const;

    bool GetPlatformRes(const std::string& section, Section& values) const
    {
        for (const cubelab::op::PlatformValue& entry : cubelab::op::PlatformValues(*chip_)) {
            if (section == entry.section) {
                values[entry.key] = entry.value.GetString();
            }
        }
        return !values.empty();
    }

    bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const
    {
        Section values;
        GetPlatformRes(section, values);
        const bool isThere = values.count(key) != 0;
        value = isThere ? values[key] : value;
        return isThere;
    }

    template <class... Arguments>
    bool GetPlatformResWithLock(const std::string& section, Arguments&&... arguments) const
    {
        return GetPlatformRes(section, arguments...);
    }

private:
    uint32_t CoreCount(const char* kind) const;

    const cubelab::Chip* chip_;
};

/// The older form of the same facts.
struct PlatformInfo {
    struct {
        std::string short_soc_version;
    } str_info;
    struct {
        uint32_t ai_core_cnt, vector_core_cnt;
        uint64_t memory_size, l2_size;
    } soc_info = {};
    struct {
        uint64_t l0_a_size, l0_b_size, l0_c_size, l1_size, ub_size;
    } ai_core_spec = {};
};

struct OptionalInfo {
    std::string soc_version;
    uint32_t ai_core_num = 0;
};

struct OptionalInfos {
    bool Init() { return true; }
    std::string GetSocVersion() const
    {
        std::string name;
        PlatFormInfos().GetPlatformRes("version", "SoC_version", name);
        return name;
    }
};

/// Each function returns 0 for success.
class PlatformInfoManager {
public:
    static PlatformInfoManager& Instance()
    {
        static PlatformInfoManager manager;
        return manager;
    }

    uint32_t InitializePlatformInfo() { return 0; }

    uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos& platform, OptionalInfos& /*choices*/)
    {
        platform = PlatFormInfos();
        return 0;
    }

    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& choices)
    {
        const PlatFormInfos platform;
        const auto bytes = [&](LocalMemType memory) { return platform.MemoryBytes(memory); };
        platform.GetPlatformRes("version", "Short_SoC_version", info.str_info.short_soc_version);
        info.soc_info = {platform.GetCoreNum(), platform.GetCoreNumByType("VectorCore"), bytes(LocalMemType::HBM),
                         bytes(LocalMemType::L2)};
        info.ai_core_spec = {bytes(LocalMemType::L0_A), bytes(LocalMemType::L0_B), bytes(LocalMemType::L0_C),
                             bytes(LocalMemType::L1), bytes(LocalMemType::UB)};
        choices = {OptionalInfos().GetSocVersion(), platform.GetCoreNum()};
        return 0;
    }
};

}  // namespace fe
