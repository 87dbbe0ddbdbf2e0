#include "tools/op/build/tiling_source.h"

#include <fmt/format.h>

#include <utility>

namespace cubelab::op {
namespace {

class Writer {
public:
    explicit Writer(const std::set<std::string>& defined) : defined_(&defined) {}

    /// False if the struct, or one inside it, is the kernel's own.
    bool Add(const optiling::TilingDef& tiling)
    {
        const std::string name = tiling.GetTilingClassName();
        if (tiling.IsBuiltIn() || written_.contains(name)) {
            return true;
        }
        if (defined_->contains(name)) {
            return false;
        }
        std::string fields;
        bool followsStruct = false;
        for (const TilingField& field : tiling.Fields()) {
            std::string type = field.type;
            if (field.describeNested != nullptr) {
                const optiling::TilingDef nested = field.describeNested();
                if (!Add(nested)) {
                    return false;
                }
                type = std::string(nested.IsBuiltIn() ? "::AscendC::tiling::" : "::") + nested.GetTilingClassName();
            }
            // A struct starts and ends at a multiple of 8 bytes.
            const bool isAligned = std::exchange(followsStruct, field.describeNested != nullptr) || followsStruct;
            fields += fmt::format("    {}{} {}{};\n", isAligned ? "alignas(8) " : "", type, field.name,
                                  field.count == 0 ? "" : fmt::format("[{}]", field.count));
        }
        written_.insert(name);
        text += fmt::format("class alignas(8) {} {{\npublic:\n{}}};\n", name, fields);
        return true;
    }

    std::string text;

private:
    const std::set<std::string>* defined_;
    std::set<std::string> written_;
};

}  // namespace

std::string TilingSource(const Definition& definition, const std::set<std::string>& defined)
{
    Writer writer(defined);
    for (const auto& [registered, describe] : definition.tilingStructs) {
        writer.Add(describe());
    }
    return writer.text;
}

std::string TilingStructFor(const Definition& definition, uint64_t key)
{
    for (const std::string& name : {fmt::format("{}_{}", definition.name, key), definition.name}) {
        if (const auto found = definition.tilingStructs.find(name); found != definition.tilingStructs.end()) {
            return found->second().GetTilingClassName();
        }
    }
    return "";
}

}  // namespace cubelab::op
