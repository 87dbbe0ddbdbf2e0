// cubelab-opbuild, which the npu_op_* functions of CMake run on a library of an operator project's host code.
#include <dlfcn.h>
#include <fmt/ranges.h>
#include <link.h>

#include "tools/data/refuse.h"
#include "tools/driver/depfile.h"
#include "tools/driver/system/files.h"
#include "tools/op/aclnn/call_source.h"
#include "tools/op/aclnn/packing.h"

namespace cubelab::aclnn {
namespace {

namespace fs = std::filesystem;

constexpr int BAD_USAGE_STATUS = 2;

constexpr const char* USAGE = R"(usage: cubelab-opbuild calls LIBRARY DIRECTORY PACKAGE FILE_PREFIX FUNCTION_PREFIX
       cubelab-opbuild pack LIBRARY SOURCE PACKAGE [RULE...]
The npu_op_* functions of CMake run this, to write a project's aclnn calls and to pack its kernels.
)";

std::vector<op::Registration> Load(const std::string& path)
{
    // Lazily, since the definitions may have been built without the code that their tiling calls.
    void* library = dlopen(fs::absolute(path).c_str(), RTLD_LAZY);
    const link_map* loaded = nullptr;
    if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) {
        data::Refuse("the host code cannot be loaded: {}", dlerror());
    }
    return op::RegisteredBy(loaded->l_ld);
}

void WriteCalls(std::span<const op::Registration> registrations, const fs::path& directory, Naming naming)
{
    naming.filePrefix = naming.filePrefix.empty() ? "aclnn" : naming.filePrefix;
    naming.functionPrefix = naming.functionPrefix.empty() ? naming.filePrefix : naming.functionPrefix;
    naming.functionPrefix[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(naming.functionPrefix[0])));
    if (op::OperatorNames(registrations).empty()) {
        data::Refuse("no source of npu_op_code_gen registers an operator with OP_ADD");
    }
    for (const std::string& name : op::OperatorNames(registrations)) {
        try {
            for (const auto& [file, text] : CallSources(op::Define(registrations, name, DefaultChip()), naming)) {
                // A file that keeps its date is not built again.
                if (const fs::path path = directory / file; !exists(path) || driver::ReadFile(path) != text) {
                    driver::WriteFile(path, text);
                }
            }
        } catch (const std::invalid_argument& refusal) {
            fmt::print(stderr, "cubelab-opbuild: warning: {} gets no aclnn call: {}\n", name, refusal.what());
        }
    }
}

void WritePackage(const Package& package, const std::string& library, const std::string& output)
{
    if (!package.units.empty() && package.kernels.empty()) {
        fmt::print(stderr,
                   "cubelab-opbuild: warning: no operator of {} is for a chip that cubelab models and that "
                   "ASCEND_COMPUTE_UNIT names ({})\n",
                   package.name, fmt::join(package.units, ", "));
    }
    std::set<std::string> inputs;
    for (const auto& [path, text] : package.files) {
        inputs.insert(path);
    }
    driver::WriteFile(output + ".d", driver::FormatDepfile(driver::QuoteForMake(output), library, inputs, false));
    driver::WriteFile(output, PackedSource(package));
}

int Main(const std::vector<std::string>& words)
{
    if (words.size() == 6 && words[0] == "calls") {
        WriteCalls(Load(words[1]), words[2], {words[3], words[4], words[5]});
    } else if (words.size() >= 4 && words[0] == "pack") {
        WritePackage(Pack(words[3], Load(words[1]), std::span(words).subspan(4)), words[1], words[2]);
    } else {
        std::fputs(USAGE, stderr);
        return BAD_USAGE_STATUS;
    }
    return 0;
}

}  // namespace
}  // namespace cubelab::aclnn

int main(int count, char** arguments)
{
    try {
        return cubelab::aclnn::Main({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cubelab-opbuild: error: %s\n", error.what());
        return cubelab::aclnn::BAD_USAGE_STATUS;
    }
}
