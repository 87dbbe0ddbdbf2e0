#include <fmt/ranges.h>

#include "tools/gemm/kernel.h"

namespace cubelab::gemm {
namespace {

constexpr std::string_view SOURCE = R"(#include "blaze/blaze.h"

namespace Te = AscendC::Te;
using namespace Blaze::Gemm;

using Product = Block::BlockMmad<MatmulTunable<Scaling::{scaling}>,
                                 {a}, {b}, {c}, {bias}>;
using Matmul = Kernel::GemmUniversal<MatmulShape, Product, Block::{epilogue}, Block::{scheduler}>;

{cores} void Gemm(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR scaleA, GM_ADDR scaleB, GM_ADDR addend,
    GM_ADDR c, GM_ADDR workspace, GM_ADDR groups, int64_t m, int64_t n, int64_t k, int64_t parts, float scale,
    Blaze::Tiling::GemmConfig config)
{{
    AscendC::InitSocState();
    Matmul::Params params = {{{{m, n, k, parts}}, {{a, b, c}}, config}};
    params.mmadParams.workspace = workspace;
{settings}    Matmul{{}}(params);
}}

// sizes: M, N, K, and the batches or groups. at: the kernel's addresses, in its order.
extern "C" void LaunchGemm(const int64_t* sizes, uint8_t* const* at, float scale, const Blaze::Tiling::GemmConfig* config,
                           void* stream)
{{
    Gemm<<<config->cores, nullptr, stream>>>(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8], sizes[0],
                                             sizes[1], sizes[2], sizes[3], scale, *config);
}}
)";

// Cores that wait for each other must all start together, which batch mode sees to (documented).
constexpr std::string_view MIXED = "__schedmode__(1) __global__ __mix__(1, 2)";

std::string Operand(DType type, data::Layout layout)
{
    constexpr std::string_view PATTERNS[] = {"NDExt", "DNExt", "NZ", "ZN"};
    return fmt::format("{}{}, Te::{}LayoutPtn", type == DType::Int4 ? "AscendC::" : "", Name(type),
                       PATTERNS[static_cast<int>(layout)]);
}

/// What the vector cores do to each tile.
struct Operations {
    explicit Operations(const Plan& plan)
    {
        const Problem& problem = plan.problem;
        const std::string_view perGroup = problem.groupAxis == GroupAxis::None ? "0" : "n";
        if (!plan.scalesInFixpipe && problem.dequant == Dequant::Tensor) {
            Add("Scale", "scale");
        } else if (!plan.scalesInFixpipe && problem.dequant != Dequant::None) {
            Add("ScaleColumns<>", fmt::format("scaleB, {}", perGroup));
        }
        if (problem.dequant == Dequant::Token) {
            Add("ScaleRows", problem.groupAxis == GroupAxis::None ? "scaleA, m" : "scaleA, 0");
        }
        for (const EpilogueStep step : problem.epilogue) {
            switch (step) {
                case EpilogueStep::Bias: Add("AddBias<float>", fmt::format("bias, {}", perGroup)); break;
                case EpilogueStep::Add: Add("AddMatrix<float>", "addend"); break;
                case EpilogueStep::Relu: Add("Relu", ""); break;
                case EpilogueStep::Gelu: Add("Gelu", ""); break;
                case EpilogueStep::Silu: Add("Silu", ""); break;
            }
        }
    }

    void Add(std::string_view type, std::string_view arguments)
    {
        types.push_back(fmt::format("Blaze::Epilogue::{}", type));
        values.push_back(fmt::format("{{{}}}", arguments));
    }

    std::vector<std::string> types;
    std::vector<std::string> values;
};

std::string Settings(const Plan& plan, const Operations& operations)
{
    const Problem& problem = plan.problem;
    std::string text;
    const auto set = [&](bool needed, std::string_view field, std::string_view value) {
        text += needed ? fmt::format("    params.{} = {};\n", field, value) : "";
    };
    set(problem.bias, "mmadParams.bias", "bias");
    set(problem.IsMx(), "mmadParams.scaleA", "scaleA");
    set(problem.IsMx() || plan.ForTiling().channelScales, "mmadParams.scaleB", "scaleB");
    set(plan.scalesInFixpipe, "mmadParams.scale", "scale");
    set(problem.broadcast == Broadcast::A, "mmadParams.placeA.batches", "ONE_FOR_ALL_BATCHES");
    set(problem.broadcast == Broadcast::B, "mmadParams.placeB.batches", "ONE_FOR_ALL_BATCHES");
    set(plan.IsFused(), "epilogueParams", fmt::format("{{{}}}", fmt::join(operations.values, ", ")));
    set(problem.groupAxis != GroupAxis::None, "schedulerParams", "{groups, Block::GroupList::Sizes}");
    return text;
}

}  // namespace

std::string KernelSource(const Plan& plan)
{
    constexpr std::string_view SCHEDULERS[] = {"BlockSchedulerTunable", "BlockSchedulerGrouped<GroupAxis::M>",
                                               "BlockSchedulerGrouped<GroupAxis::K>"};
    const Problem& problem = plan.problem;
    const Operations operations(plan);
    return fmt::format(
        SOURCE,
        fmt::arg("scaling", problem.IsMx()         ? "Micro"
                            : plan.scalesInFixpipe ? "Fixpipe"
                                                   : "None"),
        fmt::arg("a", Operand(problem.typeA.stored, problem.layoutA)),
        fmt::arg("b", Operand(problem.typeB.stored, problem.layoutB)),
        fmt::arg("c", Operand(problem.typeC, problem.layoutC)),
        fmt::arg("bias", !problem.bias            ? "void"
                         : problem.SumsIntegers() ? "int32_t"
                                                  : "float"),
        fmt::arg("epilogue", plan.mixed ? fmt::format("BlockEpilogueVector<{}>", fmt::join(operations.types, ", "))
                                        : "BlockEpilogueEmpty"),
        fmt::arg("scheduler", SCHEDULERS[static_cast<int>(problem.groupAxis)]),
        fmt::arg("cores", plan.mixed ? MIXED : "__global__ __cube__"),
        fmt::arg("settings", Settings(plan, operations)));
}

}  // namespace cubelab::gemm
