#include "tools/op/aclnn/package.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/data/refuse.h"
#include "tools/driver/cache/fingerprint.h"
#include "tools/driver/cache/store.h"
#include "tools/driver/system/files.h"
#include "tools/op/build/cmake_notes.h"

namespace cubelab::op {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelSource, file, options)
}  // namespace cubelab::op

namespace cubelab::aclnn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Package, name, units, kernels, files)

namespace {

namespace fs = std::filesystem;

bool AreIn(const Package& package, const std::string& root)
{
    return std::ranges::all_of(package.files, [&](const auto& file) {
        std::error_code unreadable;
        return fs::is_regular_file(root + file.first, unreadable) && driver::ReadFile(root + file.first) == file.second;
    });
}

/// Other processes may be doing the same, so each file gets its name only when it is complete.
void WriteTo(const Package& package, const std::string& root)
{
    // A search for headers stops at the top of a checkout.
    fs::create_directories(root + "/.git");
    for (const auto& [original, text] : package.files) {
        const fs::path path = root + original;
        const std::string partial = root + "/" + driver::Store::NewName();
        create_directories(path.parent_path());
        driver::WriteFile(partial, text);
        fs::rename(partial, path);
    }
}

}  // namespace

bool Package::IsFor(const Chip& chip) const
{
    return std::ranges::any_of(units, [&](const std::string& unit) { return op::NamesChip(unit, chip); });
}

const Chip* Package::UsualChip() const
{
    if (IsFor(DefaultChip())) {
        return &DefaultChip();
    }
    for (const Chip& chip : Chips()) {
        if (const Chip& usual = FindChip(chip.arch->defaultChip); IsFor(chip)) {
            return IsFor(usual) ? &usual : &chip;
        }
    }
    return nullptr;
}

const op::KernelSource& Package::KernelOf(const op::Definition& definition) const
{
    const std::string chip(definition.chip->name);
    if (!units.empty() && !IsFor(*definition.chip)) {
        const Chip* usual = UsualChip();
        data::Refuse("the package {} was built for {}, and not for the {}; add that to ASCEND_COMPUTE_UNIT{}", name,
                     fmt::join(units, ", "), chip,
                     usual == nullptr ? "" : fmt::format(", or set CUBELAB_CHIP={}", usual->name));
    }
    definition.RequireChip();
    if (!kernels.contains(definition.name) || !kernels.at(definition.name).contains(chip)) {
        data::Refuse("the package {} has no kernel of {}; add its npu_op_kernel_library with npu_op_package_add", name,
                     definition.name);
    }
    return kernels.at(definition.name).at(chip);
}

// CBOR, since a source's comments need not be UTF-8.
std::string Serialize(const Package& package)
{
    std::string bytes;
    nlohmann::json::to_cbor(package, bytes);
    return bytes;
}

Package ParsePackage(std::string_view bytes) { return nlohmann::json::from_cbor(bytes); }

op::KernelSource Unpack(const Package& package, op::KernelSource source)
{
    if (AreIn(package, "")) {
        return source;
    }
    const driver::Store store;
    const std::string root = store.Path("sources-" + driver::Hash({Serialize(package)}));
    if (!AreIn(package, root)) {
        store.PrepareToWrite();
        WriteTo(package, root);
    }
    source.file = root + source.file.string();
    for (std::string& option : source.options) {
        if (option.starts_with("-I")) {
            option.insert(2, root);
        }
    }
    return source;
}

}  // namespace cubelab::aclnn
