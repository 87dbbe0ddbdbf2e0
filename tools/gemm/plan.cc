#include "tools/gemm/plan.h"

#include <algorithm>

#include "tiling/gemm_tiling.h"
#include "tools/data/refuse.h"

namespace cubelab::gemm {
namespace {

namespace tiling = Blaze::Tiling;
using data::Layout;
using data::Refuse;

bool CutsDepth(const GemmConfig& config) { return config.schedule.splitK > 1 || config.schedule.streamK; }

tiling::Matrix ForTiling(const data::Format& format)
{
    constexpr tiling::Format FORMATS[] = {tiling::Format::ND, tiling::Format::DN, tiling::Format::NZ,
                                          tiling::Format::ZN};
    return {static_cast<uint32_t>(Bits(format.type)), FORMATS[static_cast<int>(format.layout)],
            static_cast<uint32_t>(format.c0)};
}

void RequireCubeFor(const data::ElementType& type, const Chip& chip)
{
    if (chip.arch->mmadInputs.Has(type.stored)) {
        return;
    }
    const auto other = std::ranges::find_if(Architectures(),
                                            [&](const Architecture& arch) { return arch.mmadInputs.Has(type.stored); });
    Refuse("the cube of the {} ({}) does not multiply {}; that of {} does: try --chip {}", chip.name, chip.arch->name,
           type.name, other->name, other->defaultChip);
}

void RequireLayouts(const Problem& problem)
{
    for (const Layout layout : {problem.layoutA, problem.layoutB}) {
        if (layout > Layout::Zn) {
            Refuse("the kernel reads nd, dn, nz and zn, not {}", Name(layout));
        }
    }
    if (problem.layoutC != Layout::Nd && problem.layoutC != Layout::Nz) {
        Refuse("the kernel writes nd and nz, not {}", Name(problem.layoutC));
    }
    if (problem.groupAxis == GroupAxis::M && (IsFractal(problem.layoutA) || IsFractal(problem.layoutC))) {
        Refuse("groups along M start at any row, so A and C cannot be nz or zn");
    }
    if (problem.groupAxis == GroupAxis::K && (IsFractal(problem.layoutA) || IsFractal(problem.layoutB))) {
        Refuse("groups along K start at any depth, so A and B cannot be nz or zn");
    }
    if (problem.groupAxis == GroupAxis::K && problem.IsMx() &&
        (problem.layoutA != Layout::Dn || problem.layoutB != Layout::Nd)) {
        Refuse("MX groups along K need K as the outer axis: --layout-a dn --layout-b nd");
    }
}

/// Whether groups cut the lines of a 4-bit operand.
bool GroupsCutBytes(const Problem& problem)
{
    const bool narrowA = Bits(problem.typeA.stored) == 4;
    if (problem.groupAxis == GroupAxis::M) {
        return narrowA && problem.layoutA == Layout::Dn;
    }
    return (narrowA && problem.layoutA == Layout::Nd) ||
           (Bits(problem.typeB.stored) == 4 && problem.layoutB == Layout::Dn);
}

void RequireGroups(const Problem& problem, const GemmConfig& config)
{
    if (CutsDepth(config)) {
        Refuse("K cannot be split with groups");
    }
    if (config.padA == tiling::Padding::Tiles || config.padB == tiling::Padding::Tiles) {
        Refuse("groups do not start at whole tiles: pad rows instead");
    }
    if (GroupsCutBytes(problem) &&
        std::ranges::any_of(problem.groupSizes, [](int64_t size) { return size % 2 == 1; })) {
        Refuse("after a group of odd size, a tile of 4-bit elements starts in the middle of a byte");
    }
}

bool FixpipeCanScale(const Problem& problem, const Chip& chip, const GemmConfig& config)
{
    const bool stores =
        problem.typeC == DType::Fp16 || problem.typeC == DType::Int8 ||
        (chip.arch->Has(Feature::WideQuantModes) && (problem.typeC == DType::Bf16 || !problem.SumsIntegers()));
    return stores && (problem.dequant == Dequant::Tensor || problem.dequant == Dequant::Channel) &&
           problem.epilogue.empty() && !CutsDepth(config);
}

}  // namespace

tiling::GemmProblem Plan::ForTiling() const
{
    return {.m = problem.m,
            .n = problem.n,
            .k = problem.k,
            .a = gemm::ForTiling(*problem.FormatOf(Input::A)),
            .b = gemm::ForTiling(*problem.FormatOf(Input::B)),
            .c = gemm::ForTiling(problem.ResultFormat()),
            .batch = problem.Parts(),
            .biasBits = problem.bias ? 32U : 0U,
            .channelScales = scalesInFixpipe && problem.dequant == Dequant::Channel,
            .microScales = problem.IsMx(),
            .fused = IsFused()};
}

int64_t Plan::WorkspaceBytes() const { return tiling::WorkspaceBytes(ForTiling(), config); }

tiling::Hardware HardwareOf(const Chip& chip) { return tiling::QueryHardware(platform_ascendc::PlatformAscendC(chip)); }

Plan Choose(const Problem& problem, const Chip& chip, const GemmConfig& fixed)
{
    RequireMeaningful(problem);
    RequireCubeFor(problem.typeA, chip);
    RequireLayouts(problem);
    if (problem.typeA.stored == DType::Int4 && (problem.layoutA == Layout::Dn || problem.layoutA == Layout::Zn)) {
        Refuse("the cube cannot transpose an A of int4: store it as nd or nz, not {}", Name(problem.layoutA));
    }
    if (problem.groupAxis != GroupAxis::None) {
        RequireGroups(problem, fixed);
    }
    Plan plan = {&chip, problem, fixed, FixpipeCanScale(problem, chip, fixed)};
    if (problem.typeC == DType::Int8 && !plan.scalesInFixpipe) {
        Refuse("only Fixpipe stores int8, and it has no epilogue, no scales per token and no split K");
    }
    if (fixed.schedule.reduction == tiling::Reduction::Atomic && !CutsDepth(fixed)) {
        Refuse("the policy atomic adds up the parts of K: give --split-k, or the policy stream-k");
    }
    plan.mixed = plan.IsFused() || problem.WidensB() || CutsDepth(fixed) || fixed.padA != tiling::Padding::None ||
                 fixed.padB != tiling::Padding::None;
    plan.config.hf32 = problem.typeA == data::HF32;
    const tiling::Hardware hardware = HardwareOf(chip);
    plan.config = tiling::ChooseConfig(plan.ForTiling(), hardware, plan.config);
    if (const std::string reason = tiling::Refusal(plan.ForTiling(), plan.config, hardware); !reason.empty()) {
        Refuse("on the {}, {}", chip.name, reason);
    }
    return plan;
}

}  // namespace cubelab::gemm
