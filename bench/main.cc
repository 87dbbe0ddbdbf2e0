// cubelab-bench: whole launches of ordinary matmul kernels, as the tables of docs/performance.md.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <map>
#include <regex>

#include "acl/acl.h"
#include "bench/comparison.h"
#include "bench/costs.h"
#include "bench/peers.h"
#include "model/runtime/runtime.h"
#include "model/simd/paths.h"

namespace cubelab::bench {
namespace {

/// The least ratio of the peer's time to ours; 0 is no target.
struct Target {
    Shape shape;
    double fp16AndFp32;
    double bf16AndInt8;
};

constexpr Target TARGETS[] = {
    {{2048, 2048, 2048}, 0.95, 0.9}, {{4096, 4096, 4096}, 0.95, 0.9}, {{1024, 576, 6144}, 0.95, 0.9},
    {{1000, 1001, 1003}, 0.95, 0.9}, {{20, 6144, 16384}, 1.2, 1.2},   {{1, 768, 5120}, 0.7, 0.7},
};

const std::map<std::string, DType> TYPES = {
    {"fp16", DType::Fp16}, {"fp32", DType::Fp32}, {"bf16", DType::Bf16}, {"int8", DType::Int8}};
const std::map<std::string, decltype(&CostOfGelu)> COSTS = {
    {"gelu", CostOfGelu},    {"mx", CostOfMxFormats},         {"checker", CostOfChecking},
    {"timer", CostOfTiming}, {"threads", GainOfSecondThread}, {"launch", CostOfLaunching}};

constexpr char COMPARISON_ROW[] = "| {:<14} | {:<4} | {:<24} | {:>8} | {:<7} | {:<7} | {:<6} |\n";
constexpr char COST_ROW[] = "| {:<45} | {:<29} | {:<18} |\n";

double TargetOf(Shape shape, DType type)
{
    const auto* found = std::ranges::find(TARGETS, shape, &Target::shape);
    if (found == std::end(TARGETS)) {
        return 0;
    }
    return type == DType::Fp16 || type == DType::Fp32 ? found->fp16AndFp32 : found->bf16AndInt8;
}

Shape ParseShape(const std::string& text)
{
    std::smatch sizes;
    if (!std::regex_match(text, sizes, std::regex(R"(([1-9]\d{0,8})x([1-9]\d{0,8})x([1-9]\d{0,8}))"))) {
        throw std::invalid_argument(fmt::format("'{}' is not a shape such as 1024x576x6144", text));
    }
    return {std::stoll(sizes[1]), std::stoll(sizes[2]), std::stoll(sizes[3])};
}

std::string DescribeProcessor()
{
    std::map<std::string, std::string> fields;
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line) && !line.empty();) {
        fields[line.substr(0, line.find('\t'))] = line.substr(std::min(line.find(':') + 2, line.size()));
    }
    if (fields.contains("CPU part")) {
        return fmt::format("Arm, implementer {}, part {}", fields["CPU implementer"], fields["CPU part"]);
    }
    return fmt::format("{} (family {}, model {})", fields["model name"], fields["cpu family"], fields["model"]);
}

void PrintComparison(Shape shape, const std::string& typeName, const RaceRules& rules)
{
    const DType type = TYPES.at(typeName);
    const Comparison result = Compare(Problem(type, shape), rules);
    const double target = TargetOf(shape, type);
    const auto ratio = [&](double seconds) {
        return fmt::format("{:.2f}{}", result.peerSeconds / seconds, result.peerSeconds / seconds < target ? " *" : "");
    };
    fmt::print(COMPARISON_ROW, ToString(shape), typeName, result.peer, fmt::format("{:.2f}", result.peerSeconds * 1e3),
               ratio(result.exampleSeconds), ratio(result.blazeSeconds),
               target == 0 ? "" : fmt::format("{:.2f}", target));
}

void PrintComparisons(const std::vector<Shape>& shapes, const std::vector<std::string>& typeNames,
                      const RaceRules& rules)
{
    fmt::print("\n");
    fmt::print(COMPARISON_ROW, "M x N x K", "Type", "Fastest peer", "Peer, ms", "Example", "Blaze", "Target");
    fmt::print("|---|---|---|--:|---|---|---|\n");
    for (const Shape& shape : shapes) {
        for (const std::string& name : typeNames) {
            PrintComparison(shape, name, rules);
        }
    }
}

void PrintCosts(const std::vector<std::string>& names, const RaceRules& rules)
{
    fmt::print("\n");
    fmt::print(COST_ROW, "What", "Measured", "Target");
    fmt::print("|---|---|---|\n");
    for (const std::string& name : names) {
        for (const Cost& cost : COSTS.at(name)(rules)) {
            fmt::print(COST_ROW, cost.what, cost.measured + (cost.isMet ? "" : " *"), cost.target);
        }
    }
}

int Main(int argc, char** argv)
{
    Device& device = CurrentDevice();
    std::vector<std::string> shapeNames;
    std::vector<std::string> typeNames = {"fp16", "fp32", "bf16", "int8"};
    std::vector<std::string> costNames = {"gelu", "mx", "checker", "timer", "threads", "launch"};
    int threads = device.Threads();
    RaceRules rules;

    CLI::App app("Times matmul kernels in the model. With --shape, --type or --cost, it times only those rows.");
    const auto* shapesGiven = app.add_option("--shape", shapeNames, "MxNxK, separated by commas")->delimiter(',');
    const auto* typesGiven =
        app.add_option("--type", typeNames, "Input types")->delimiter(',')->check(CLI::IsMember(TYPES));
    const auto* costsGiven =
        app.add_option("--cost", costNames, "Rows of the second table")->delimiter(',')->check(CLI::IsMember(COSTS));
    app.add_option("--threads", threads, "Host threads, for all contenders")->check(CLI::Range(1, 1024));
    app.add_option("--seconds", rules.seconds, "Least time for each row")->capture_default_str();
    app.add_option("--rounds", rules.leastRounds, "Least turns of each contender")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    app.add_flag("--cpu-time", rules.cpuTime, "Measure CPU time: for a busy host, with --threads 1");
    CLI11_PARSE(app, argc, argv);

    std::vector<Shape> shapes;
    std::ranges::transform(shapeNames, std::back_inserter(shapes), ParseShape);
    if (shapes.empty()) {
        std::ranges::transform(TARGETS, std::back_inserter(shapes), &Target::shape);
    }
    RestartWithPeerEnvironment(threads, argv);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    device.SelectChip(DefaultChip());
    device.SetThreads(threads);
    Runtime::Current().SetChecking(false);
    if (aclInit(nullptr) != ACL_SUCCESS || aclrtSetDevice(0) != ACL_SUCCESS) {
        throw std::runtime_error("the device did not start");
    }

    fmt::print("- Host: {}, {} threads, {} time\n", DescribeProcessor(), threads, rules.cpuTime ? "CPU" : "wall");
    fmt::print("- Model: {} with {} cube cores, on the {} path\n", device.GetChip().SocName(),
               device.GetChip().cubeCores, simd::CurrentPath());
    fmt::print("- Peers: {}\n", DescribePeers());
    const bool comparisonsGiven = *shapesGiven || *typesGiven;
    if (comparisonsGiven || !*costsGiven) {
        PrintComparisons(shapes, typeNames, rules);
    }
    if (*costsGiven || !comparisonsGiven) {
        PrintCosts(costNames, rules);
    }
    fmt::print("\nA star marks a figure that misses its target.\n");
    return 0;
}

}  // namespace
}  // namespace cubelab::bench

int main(int argc, char** argv)
{
    try {
        return cubelab::bench::Main(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cubelab-bench: %s\n", error.what());
        return 2;
    }
}
