#include "tools/driver/out_of_scope.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <sstream>

#include "tools/driver/excerpt.h"

namespace cubelab::driver {
namespace {

struct Part {
    const char* name;
    const char* patterns;  // of its headers and its names, as the shell writes them
};

// SIMT's blockIdx and blockDim are left out: any kernel may have such a variable, and forget to declare it.
constexpr Part PARTS[] = {
    {"SIMT", "*simt_api/* *kernel_simt_* Simt threadIdx gridDim warpSize dim3 asc_syncthreads __simt_* __asc_simt_vf"},
    {"communication between cards (Hccl)", "*hccl*.h shmem*.h Hccl Hccl[A-Z]* HCCL_* [GS]etHcclContext Mc2*Tiling*"},
    {"PTO", "pto/*.h* __tf__ __cce_get_tile_ptr"},
    {"the AI CPU", "*aicpu*.h __aicpu__"},
    {"Conv3D", "*conv3d*.h Conv3[dD]* ConvApi ConvBackpropApi ConvCommonApi"},
    {"run-time compilation (aclrtc)", "*acl_rt_compile.h aclrtc*"},
    {"cube groups", "*cube_group*.h CubeResGroupHandle CreateCubeResGroup KfcWorkspace CubeGroupMsgHead"},
    {"SuperKernels", "SK_BIND __sk__"},
    {"complex numbers", "complex32 complex64"},
    {"the SSBuffer", "GetSsbufBaseAddr"},
    {"the card's watchpoints on UB", "CheckLocalMemoryIA*"},
    {"the card's version register", "GetArchVersion"},
    {"other chips than dav-2201 and dav-3510", "int2b_t int1b_t uint[1234]b_t *dav_[clm][123]00/* *dav_m[35]10/*"},
};

bool Has(const Part& part, const std::string& name)
{
    std::istringstream patterns(part.patterns);
    for (std::string pattern; patterns >> pattern;) {
        if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0) {
            return true;
        }
    }
    return false;
}

/// The first name in quotes, if the message says that it is missing.
std::string MissingName(const std::string& message)
{
    const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
    const size_t open = message.find('\'');
    if (open == std::string::npos ||
        !(says("file not found") || says("undeclared") || says("unknown type name") || says(" named '"))) {
        return "";
    }
    return message.substr(open + 1, message.find('\'', open + 1) - open - 1);
}

}  // namespace

std::optional<UnsupportedUse> FindUnsupportedUse(const std::string& diagnostics)
{
    std::istringstream lines(WithoutColour(diagnostics));
    for (std::string line; std::getline(lines, line);) {
        const size_t severity = std::min(line.find(": error: "), line.find(": fatal error: "));
        if (severity == std::string::npos) {
            continue;
        }
        const std::string place = line.substr(0, severity);
        // The calls of sdk/dialect/simt.h say it themselves, after a long name.
        if (const size_t own = line.find("attribute: cubelab does not support"); own != std::string::npos) {
            return UnsupportedUse{place, "SIMT", line.substr(line.find(' ', own) + 1), ""};
        }
        const std::string name = MissingName(line.substr(severity));
        for (const Part& part : PARTS) {
            if (Has(part, name)) {
                return UnsupportedUse{
                    place, part.name,
                    fmt::format("'{}' belongs to {}, which cubelab does not support", name, part.name),
                    line.ends_with("file not found") ? name : ""};
            }
        }
    }
    return std::nullopt;
}

std::string RefusalByName(const std::string& diagnostics)
{
    const std::optional<UnsupportedUse> use = FindUnsupportedUse(diagnostics);
    return use ? fmt::format("{}: error: {}; docs/kernel-api.md lists what it does\n", use->place, use->message) : "";
}

}  // namespace cubelab::driver
