// cubelab chips: the chip table.
#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "model/chip/chip.h"
#include "model/numeric/integer.h"
#include "tools/cli/commands.h"

namespace cubelab::cli {
namespace {

struct Buffer {
    Space space;
    const char* heading;
    const char* key;
};

constexpr Buffer BUFFERS[] = {
    {Space::L1, "L1", "l1"},
    {Space::L0A, "L0A", "l0a"},
    {Space::L0B, "L0B", "l0b"},
    {Space::L0C, "L0C", "l0c"},
    {Space::BiasTable, "Bias", "bias_table"},
    {Space::FixpipeBuffer, "Fixpipe", "fixpipe"},
    {Space::UB, "UB", "ub"},
};

void PrintTables()
{
    constexpr const char* ROW = "{:<12}{:<10}{:>6}{:>8}{:>6}{:>8}{:>8}{}\n";
    fmt::print(ROW, "Chip", "Arch", "Cube", "Vector", "MHz", "L2 MiB", "GM GiB", "");
    for (const Chip& chip : Chips()) {
        fmt::print(ROW, chip.name, chip.arch->name, chip.cubeCores, chip.VectorCores(), chip.megahertz,
                   chip.l2Mebibytes, chip.memoryGibibytes, &chip == &DefaultChip() ? "  (default)" : "");
    }
    fmt::print("\n{:<14}", "KiB per core");
    for (const Buffer& buffer : BUFFERS) {
        fmt::print("{:>8}", buffer.heading);
    }
    fmt::print("  Stands for\n");
    for (const Architecture& arch : Architectures()) {
        fmt::print("{:<14}", arch.name);
        for (const Buffer& buffer : BUFFERS) {
            fmt::print("{:>8}", arch.Capacity(buffer.space) / KIB);
        }
        fmt::print("  {}\n", arch.defaultChip);
    }
}

void PrintJson()
{
    nlohmann::ordered_json chips;
    for (const Chip& chip : Chips()) {
        nlohmann::ordered_json buffers;
        for (const Buffer& buffer : BUFFERS) {
            buffers[buffer.key] = chip.arch->Capacity(buffer.space);
        }
        chips.push_back({{"name", chip.name},
                         {"arch", chip.arch->name},
                         {"cube_cores", chip.cubeCores},
                         {"vector_cores", chip.VectorCores()},
                         {"megahertz", chip.megahertz},
                         {"l2_mib", chip.l2Mebibytes},
                         {"memory_gib", chip.memoryGibibytes},
                         {"buffer_bytes", buffers}});
    }
    fmt::print("{}\n", nlohmann::ordered_json{{"default", DefaultChip().name}, {"chips", chips}}.dump(2));
}

}  // namespace

void AddChips(CLI::App& app)
{
    const auto json = std::make_shared<bool>();
    CLI::App* chips = app.add_subcommand("chips", "List the chips that --chip takes");
    chips->add_flag("--json", *json, "Print one JSON object");
    chips->callback([json] { *json ? PrintJson() : PrintTables(); });
}

}  // namespace cubelab::cli
