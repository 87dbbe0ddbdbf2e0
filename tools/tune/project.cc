#include "tools/tune/project.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "model/numeric/small_float.h"
#include "tools/data/output_file.h"
#include "tools/data/refuse.h"
#include "tools/driver/toolchain.h"
#include "tools/gemm/kernel.h"

namespace cubelab::tune {
namespace {

namespace fs = std::filesystem;
namespace tiling = Blaze::Tiling;
using gemm::Input;

constexpr const char* MAIN =
#include "project_main.inc"
    ;

constexpr const char* SETTINGS_FILE = "matmul_settings.h";

constexpr std::string_view CMAKE_LISTS = R"(cmake_minimum_required(VERSION 3.16)

set(CMAKE_ASC_ARCHITECTURES {arch} CACHE STRING "The architecture that the kernel was tuned for")
find_package(ASC REQUIRED)
project(matmul LANGUAGES ASC CXX)
option(MATMUL_ASSERTIONS "Keep the library's assertions in the kernel, where they cost time" OFF)

add_executable(matmul main.asc)
# The library's Tensor API takes the place of the toolkit's.
target_include_directories(matmul BEFORE PRIVATE library)
target_compile_options(matmul PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${{CMAKE_ASC_ARCHITECTURES}}>)
target_compile_definitions(matmul PRIVATE $<$<NOT:$<BOOL:${{MATMUL_ASSERTIONS}}>>:ASCENDC_DUMP=0>)
)";

constexpr std::string_view SETTINGS = R"(// {description}, tuned for the {chip}.
#pragma once

#include "tiling/gemm_tiling.h"

namespace Settings {{

using namespace Blaze::Tiling;

inline GemmConfig Config()
{{
    GemmConfig config;
{config}    return config;
}}

// M, N, K; A, B and C; batches; bits of the bias; scales in Fixpipe; MX; an epilogue
constexpr GemmProblem PROBLEM = {{{problem}}};

// The rest is for the check of the result.

enum class Kind {{ Integer, Half, Bfloat16, Float }};
enum class Scales {{ None, Tensor, Channel, Token }};

constexpr uint32_t CODES_OF_A[] = {{{codesOfA:#x}}};  // -1, 0 and 1
constexpr uint32_t CODES_OF_B[] = {{{codesOfB:#x}}};
constexpr Kind KIND_OF_C = Kind::{kind};
constexpr int64_t BATCHES_OF_A = {batchesOfA};
constexpr int64_t BATCHES_OF_B = {batchesOfB};
constexpr int64_t EXPONENTS_OF_A = {exponentsOfA};
constexpr int64_t EXPONENTS_OF_B = {exponentsOfB};
constexpr bool HAS_INTEGER_BIAS = {hasIntegerBias};
constexpr Scales SCALES = Scales::{scales};
constexpr const char* EPILOGUE[] = {{{epilogue}""}};

}}  // namespace Settings
)";

std::array<uint32_t, 3> CodesOf(DType type)
{
    const uint32_t sign = 1U << (Bits(type) - 1);
    const uint32_t one = type == DType::Fp32   ? 0x3f800000
                         : type == DType::Fp16 ? 0x3c00
                         : type == DType::Bf16 ? 0x3f80
                         : IsFloat(type)       ? EncodeSmallFloat(type, 1, Rounding::NearestEven, false)
                                               : 1;
    return {IsFloat(type) ? sign | one : 2 * sign - 1, 0, one};
}

std::string ConfigText(const gemm::GemmConfig& config)
{
    std::string text;
    const auto set = [&](std::string_view field, const auto& value) {
        text += fmt::format("    config.{} = {};\n", field, value);
    };
    const auto choose = [&](std::string_view field, std::string_view type, std::vector<std::string_view> names,
                            auto value) { set(field, fmt::format("{}::{}", type, names[static_cast<int>(value)])); };
    const auto& [l1, l0, pipeline, schedule, cores, hf32, padA, padB] = config;
    set("cores", cores);
    set("l1", fmt::format("{{{}, {}, {}}}", l1.m, l1.n, l1.k));
    set("l0", fmt::format("{{{}, {}, {}}}", l0.m, l0.n, l0.k));
    set("pipeline.l1Buffers", pipeline.l1Buffers);
    set("pipeline.l0Buffers", pipeline.l0Buffers);
    set("pipeline.l0cBuffers", pipeline.l0cBuffers);
    set("pipeline.preload", pipeline.preload);
    set("pipeline.shuffleK", pipeline.shuffleK);
    set("pipeline.unitFlag", pipeline.unitFlag);
    choose("pipeline.fullLoad", "FullLoad", {"None", "A", "B"}, pipeline.fullLoad);
    choose("schedule.order", "TileOrder", {"Swizzle", "Serpentine", "SlidingWindow", "Rectangles"}, schedule.order);
    set("schedule.swizzleOffset", schedule.swizzleOffset);
    set("schedule.swizzleDirection", schedule.swizzleDirection);
    set("schedule.l2Rows", schedule.l2Rows);
    set("schedule.l2Columns", schedule.l2Columns);
    set("schedule.tailM", schedule.tailM);
    set("schedule.tailN", schedule.tailN);
    set("schedule.splitK", schedule.splitK);
    set("schedule.streamK", schedule.streamK);
    choose("schedule.reduction", "Reduction", {"Workspace", "Atomic"}, schedule.reduction);
    choose("padA", "Padding", {"None", "Rows", "Tiles"}, padA);
    choose("padB", "Padding", {"None", "Rows", "Tiles"}, padB);
    set("hf32", hf32);
    return text;
}

std::string ProblemText(const tiling::GemmProblem& problem)
{
    const auto matrix = [](const tiling::Matrix& each) {
        return fmt::format("{{{}, Format::{}, {}}}", each.bits,
                           std::array{"ND", "DN", "NZ", "ZN"}[static_cast<int>(each.format)], each.c0);
    };
    return fmt::format("{}, {}, {}, {}, {}, {},\n                                 {}, {}, {}, {}, {}", problem.m,
                       problem.n, problem.k, matrix(problem.a), matrix(problem.b), matrix(problem.c), problem.batch,
                       problem.biasBits, problem.channelScales, problem.microScales, problem.fused);
}

std::string SettingsText(const gemm::Plan& plan)
{
    const gemm::Problem& problem = plan.problem;
    const auto exponents = [&](Input input) { return problem.IsMx() ? problem.FormatOf(input)->Bytes() : 0; };
    std::string epilogue;
    for (const gemm::EpilogueStep step : problem.epilogue) {
        epilogue += fmt::format("\"{}\", ", gemm::STEP_NAMES[static_cast<int>(step)]);
    }
    const DType result = problem.typeC;
    return fmt::format(
        SETTINGS, fmt::arg("description", ToString(problem)), fmt::arg("chip", plan.chip->name),
        fmt::arg("config", ConfigText(plan.config)), fmt::arg("problem", ProblemText(plan.ForTiling())),
        fmt::arg("codesOfA", fmt::join(CodesOf(problem.typeA.stored), ", ")),
        fmt::arg("codesOfB", fmt::join(CodesOf(problem.typeB.stored), ", ")),
        fmt::arg("kind", !IsFloat(result)        ? "Integer"
                         : result == DType::Fp16 ? "Half"
                         : result == DType::Bf16 ? "Bfloat16"
                                                 : "Float"),
        fmt::arg("batchesOfA", problem.FormatOf(Input::A)->extent.batches),
        fmt::arg("batchesOfB", problem.FormatOf(Input::B)->extent.batches),
        fmt::arg("exponentsOfA", exponents(Input::ScaleA)), fmt::arg("exponentsOfB", exponents(Input::ScaleB)),
        fmt::arg("hasIntegerBias", problem.bias && problem.SumsIntegers()),
        fmt::arg("scales", std::array{"None", "Tensor", "Channel", "Token"}[static_cast<int>(problem.dequant)]),
        fmt::arg("epilogue", epilogue));
}

}  // namespace

void RequireEmittable(const gemm::Problem& problem, const std::string& directory)
{
    if (problem.groupAxis != gemm::GroupAxis::None) {
        data::Refuse("--emit does not write a project for groups");
    }
    // What is there may have been edited since, so not even an earlier project is replaced.
    if (fs::exists(directory) && (!fs::is_directory(directory) || !fs::is_empty(directory))) {
        data::Refuse("'{}' exists and is not an empty directory; nothing is overwritten", directory);
    }
}

void EmitProject(const gemm::Plan& plan, const std::string& directory)
{
    RequireEmittable(plan.problem, directory);
    const fs::path root = directory;
    fs::create_directories(root);
    try {
        fs::copy(fs::canonical(driver::KernelLibraryDirectory()), root / "library", fs::copy_options::recursive);
        fs::remove_all(root / "library" / "vendor_names");
        data::WriteWholeFile(root / "CMakeLists.txt",
                             fmt::format(CMAKE_LISTS, fmt::arg("arch", plan.chip->arch->name)));
        data::WriteWholeFile(root / SETTINGS_FILE, SettingsText(plan));
        data::WriteWholeFile(root / "matmul_kernel.h", "#pragma once\n\n" + gemm::KernelSource(plan));
        data::WriteWholeFile(root / "main.asc", MAIN);
    } catch (...) {
        std::ranges::for_each(fs::directory_iterator(root), [](const fs::path& path) { fs::remove_all(path); });
        throw;
    }
}

}  // namespace cubelab::tune
