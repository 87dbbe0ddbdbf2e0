// cubelab-bench: a whole launch of an ordinary matmul kernel, beside the faster of oneDNN and OpenBLAS.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <map>
#include <regex>

#include "bench/comparison.h"
#include "bench/peers.h"
#include "model/machine/device.h"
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
    {{2048, 2048, 2048}, 0.85, 0.75}, {{4096, 4096, 4096}, 0.85, 0.75}, {{1024, 576, 6144}, 0.85, 0.75},
    {{20, 6144, 16384}, 0.9, 0.9},    {{1, 768, 5120}, 0, 0},           {{1000, 1001, 1003}, 0, 0},
};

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

/// False when the result is wrong.
bool Report(Shape shape, const std::string& typeName, DType type, const RaceRules& rules)
{
    const Comparison result = Compare(Problem(type, shape), rules);
    const double ratio = result.peerSeconds / result.ourSeconds;
    const double target = TargetOf(shape, type);
    fmt::print("{:<16} {:<4} {:>9.2f} {:>7.1f} {:>9.2f} {:>6.2f}  {:<11} {}\n",
               fmt::format("{}x{}x{}", shape.m, shape.n, shape.k), typeName, result.ourSeconds * 1e3,
               2e-9 * shape.m * shape.n * shape.k / result.ourSeconds, result.peerSeconds * 1e3, ratio,
               target == 0 ? "" : fmt::format("{:.2f} {}", target, ratio >= target ? "met" : "MISSED"), result.peer);
    if (result.wrongElements > 0) {
        fmt::print("error: {} elements differ from the peer's\n", result.wrongElements);
    }
    std::fflush(stdout);
    return result.wrongElements == 0;
}

int Main(int argc, char** argv)
{
    const std::map<std::string, DType> types = {
        {"fp16", DType::Fp16}, {"fp32", DType::Fp32}, {"bf16", DType::Bf16}, {"int8", DType::Int8}};
    Device& device = Device::Instance();
    std::vector<std::string> shapeNames;
    std::vector<std::string> typeNames = {"fp16", "fp32", "bf16", "int8"};
    int threads = device.Threads();
    RaceRules rules;

    CLI::App app("Times a matmul kernel in the model beside the faster of oneDNN and OpenBLAS.");
    app.add_option("--shape", shapeNames, "MxNxK, separated by commas")->delimiter(',');
    app.add_option("--type", typeNames, "Input types")->delimiter(',')->check(CLI::IsMember(types));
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
    device.SetThreads(threads);

    fmt::print("Host:   {}, {} threads, {} time\n", DescribeProcessor(), threads, rules.cpuTime ? "CPU" : "wall");
    fmt::print("Model:  {} with {} cube cores, on the {} path\n", device.GetChip().SocName(),
               device.GetChip().cubeCores, simd::CurrentPath());
    fmt::print("Peers:  {}\n\n", DescribePeers());
    fmt::print("M x N x K        type   ours ms   Gop/s   peer ms  ratio  target      fastest peer\n");
    bool right = true;
    for (const Shape& shape : shapes) {
        for (const std::string& name : typeNames) {
            right &= Report(shape, name, types.at(name), rules);
        }
    }
    return right ? 0 : 1;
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
