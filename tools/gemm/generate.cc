#include <list>

#include "tools/data/matrix_file.h"
#include "tools/data/pack.h"
#include "tools/data/refuse.h"
#include "tools/gemm/run.h"

namespace cubelab::gemm {

std::vector<GeneratedFile> Generate(const Request& request, const std::string& directory)
{
    const Problem problem = ProblemOf(request);
    const data::Format groupFormat = {DType::Int64, {1, std::ssize(problem.groupSizes)}};
    const auto pathOf = [&](std::string_view name) { return (std::filesystem::path(directory) / name).string(); };
    std::vector<GeneratedFile> files;
    for (const Input input : INPUTS) {
        if (const std::optional<data::Format> format = problem.FormatOf(input)) {
            files.push_back({pathOf(Name(input)), *format});
        }
    }
    if (problem.groupAxis != GroupAxis::None) {
        files.push_back({pathOf("group_sizes"), groupFormat});
    }
    files.push_back({pathOf("golden"), problem.ResultFormat()});

    int64_t bytes = 0;
    for (const GeneratedFile& file : files) {
        bytes += file.format.Bytes();
        for (const std::string& given : request.files) {
            data::RequireDistinct({given, file.path + ".bin", file.path + ".npy"});
        }
    }
    data::RequireHostMemory(2 * bytes, "the matrices");
    RequireSuitable(problem, request.files);
    const Inputs inputs = LoadInputs(problem, SourcesOf(request.files), request.seed, request.reading);
    if (std::error_code error; std::filesystem::create_directories(directory, error), error) {
        data::Refuse("cannot create the directory '{}': {}", directory, error.message());
    }
    data::RequireWritable(files.back().path + ".bin", 2 * bytes);

    const data::Matrix golden = Golden(problem, {request.chip->arch->hf32MantissaBits}, inputs);
    std::list<data::OutputFile> outputs;
    auto next = files.begin();
    const auto write = [&](const data::Matrix& matrix) {
        data::WriteArray(outputs.emplace_back(next->path + ".npy", matrix.Bytes()), matrix);
        next->path += ".bin";
        outputs.emplace_back(next->path, next->format.Bytes()).Write(data::Pack(matrix, next->format).View());
        ++next;
    };
    for (const std::optional<data::Matrix>& matrix : inputs) {
        if (matrix) {
            write(*matrix);
        }
    }
    if (problem.groupAxis != GroupAxis::None) {
        write(data::Unpack(reinterpret_cast<const std::byte*>(problem.groupSizes.data()), groupFormat));
    }
    write(golden);
    for (data::OutputFile& output : outputs) {
        output.Finish();
    }
    return files;
}

}  // namespace cubelab::gemm
