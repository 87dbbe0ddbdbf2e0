#include "tools/driver/loaded_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "acl/acl.h"
#include "tools/driver/object/core_code.h"
#include "tools/driver/system/shared_library.h"

namespace cubelab::driver {
namespace {

constexpr std::string_view SOURCE = R"(#include "sdk/dialect/late_launch.h"
#include "{path}"
extern "C" const void* CubelabDescribe() {{ return cubelab::dialect::DescribeParameters(&{name}); }}
extern "C" void CubelabLaunch(int64_t blocks, const char* const* arguments)
{{
    const cubelab::dialect::LaunchScope launch(blocks);
    cubelab::dialect::CallWithBytes(&{name}, arguments);
}}
)";

/// Without namespaces, template arguments, parameters or a return type.
std::string Identifier(const std::string& name)
{
    const std::string plain = boost::erase_all_copy(name, "(anonymous namespace)");
    const std::string head = boost::trim_copy(plain.substr(0, plain.find_first_of("<(")));
    return head.substr(head.find_last_of(": ") + 1);
}

/// Launching any other function would end the process.
void RequireKernel(const std::string& library, const std::string& name)
{
    for (const ElfSymbol& symbol : ReadElfObject(library).symbols) {
        if (IsKernelKey(symbol) && Identifier(KernelName(symbol.name)) == Identifier(name)) {
            return;
        }
    }
    throw std::invalid_argument(fmt::format("{} is not a kernel; declare it __global__", name));
}

}  // namespace

LoadedKernel::LoadedKernel(const std::string& path, const std::string& name, const ProgramRequest& request)
{
    if (path.find_first_of("\"\n\r") != std::string::npos) {
        throw std::invalid_argument(
            fmt::format("'{}' cannot be included, for the quote or the line break in it", path));
    }
    // Qualified, so that a kernel called Add or Fill is not confused with the API's by `using namespace AscendC`.
    const std::string qualified = name.starts_with("::") ? name : "::" + name;
    const CachedFile library =
        BuildCachedLibrary(fmt::format(SOURCE, fmt::arg("path", path), fmt::arg("name", qualified)), request);
    if (library.path.empty()) {
        throw CompileError(library.diagnostics);
    }
    RequireKernel(library.path, name);
    warnings_ = library.diagnostics;
    entry_ = reinterpret_cast<Entry*>(LoadSymbol(library.path, "CubelabLaunch"));
    const auto describe = reinterpret_cast<const void* (*)()>(LoadSymbol(library.path, "CubelabDescribe"));
    for (const auto* parameter = static_cast<const Parameter*>(describe()); parameter->bytes != 0; ++parameter) {
        parameters_.push_back(*parameter);
    }
}

bool LoadedKernel::Launch(int64_t blocks, std::span<const std::string_view> arguments) const
{
    const auto size = [](std::string_view argument) { return std::ssize(argument); };
    if (!std::ranges::equal(arguments, parameters_, {}, size, &Parameter::bytes)) {
        throw std::invalid_argument("the arguments do not have the sizes of the kernel's parameters");
    }
    std::vector<const char*> addresses;
    std::ranges::transform(arguments, std::back_inserter(addresses), &std::string_view::data);
    aclrtSetDevice(0);
    entry_(blocks, addresses.data());
    const bool succeeded = aclrtSynchronizeDevice() == ACL_SUCCESS;
    aclrtResetDevice(0);
    return succeeded;
}

}  // namespace cubelab::driver
