#include "sdk/dialect/launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <span>
#include <vector>

#include "model/rules/dialect.h"
#include "model/runtime/program.h"
#include "model/runtime/runtime.h"
#include "sdk/dialect/cpu_debug.h"
#include "sdk/lower/call.h"

namespace cubelab::dialect {
namespace {

// A stack, because the arguments of one launch may be computed by another.
thread_local LaunchScope* innermost = nullptr;

uint64_t AllFacts(const Reach& root)
{
    uint64_t facts = 0;
    std::vector<const Reach*> found{&root};
    for (size_t i = 0; i < found.size(); ++i) {
        facts |= found[i]->facts;
        for (const Reach* callee : std::span(found[i]->callees, found[i]->calleeCount)) {
            if (callee != nullptr && std::ranges::find(found, callee) == found.end()) {
                found.push_back(callee);
            }
        }
    }
    return facts;
}

KernelType TypeOf(const KernelRow& row)
{
    const uint64_t cube = AllFacts(row.cube.reach);
    const uint64_t vector = AllFacts(row.vector.reach);

    for (const int shift : {TYPE_BY_QUALIFIER_SHIFT, TYPE_IN_BODY_SHIFT}) {
        if (const auto types = static_cast<uint8_t>((cube | vector) >> shift); types != 0) {
            return CoresOf(static_cast<KernelMetaType>(std::countr_zero(types)));
        }
    }

    const bool crossCore = ((cube | vector) & CROSS_CORE_WORK) != 0;
    if (const auto mode = CpuDebugScope::Mode()) {
        return *mode == KernelMode::MIX_MODE   ? CoresOf(KERNEL_TYPE_MIX_AIC_1_2)
               : *mode == KernelMode::AIC_MODE ? KernelType{1, 0, crossCore}
                                               : KernelType{0, 1, crossCore};
    }
    if ((cube & CUBE_WORK) == 0) {
        return {0, 1, crossCore};
    }
    // Copies beside cube work in the vector pass are the cube core's own, left unguarded.
    const bool vectorWork =
        (vector & (VECTOR_WORK | CROSS_CORE_WORK)) != 0 || (vector & (COPY_WORK | CUBE_WORK)) == COPY_WORK;
    return vectorWork ? KernelType{1, VECTOR_CORES_PER_CUBE, crossCore} : KernelType{1, 0, crossCore};
}

void CheckConfiguration(const LaunchRequest& request)
{
    const bool isMixed = request.type.cubeCores > 0 && request.type.vectorCores > 0;
    if ((!isMixed && request.dynamicUbBytes == 0) || !ChecksWanted()) {
        return;
    }
    const auto report = [&](const Rule& rule, const std::string& facts) {
        Finding finding = Breach(rule, fmt::format("{} is launched with {}", request.kernelName, facts));
        finding.sites = {{request.site}};
        CurrentFindings().ReportOnce(std::move(finding));
    };
    const Chip& chip = CurrentDevice().GetChip();
    // A count beyond 16 bits is refused.
    if (isMixed && request.blockCount > chip.cubeCores && request.blockCount <= UINT16_MAX) {
        report(rules::MIXED_BLOCKS, fmt::format("{} blocks on {} AI cores", request.blockCount, chip.cubeCores));
    }
    if (const uint64_t ub = chip.arch->Capacity(Space::UB); request.dynamicUbBytes > ub) {
        report(rules::DYNAMIC_UB, fmt::format("{} bytes of dynamic UB, where UB has {}", request.dynamicUbBytes, ub));
    }
}

}  // namespace

LaunchScope::LaunchScope(int64_t blockCount, DynamicUbSize dynamicUb, void* stream)
    : blockCount_(blockCount),
      dynamicUbBytes_(dynamicUb.bytes),
      stream_(stream),
      site_(__builtin_return_address(0)),
      outer_(innermost),
      exceptions_(std::uncaught_exceptions())
{
    innermost = this;
}

LaunchScope::~LaunchScope()
{
    if (innermost != this) {
        return;
    }
    innermost = outer_;
    if (std::uncaught_exceptions() == exceptions_) {
        ExitForBadUsage("<<<>>> was applied to a function that is not a kernel; declare it __global__");
    }
}

void LaunchScope::Take(LaunchRequest& request)
{
    if (innermost == nullptr) {
        ExitForBadUsage(
            fmt::format("kernel {0} was called like a function; launch it with {0}<<<blocks, 0, stream>>>(...)",
                        request.kernelName));
    }
    request.blockCount = innermost->blockCount_;
    request.dynamicUbBytes = innermost->dynamicUbBytes_;
    request.stream = innermost->stream_;
    request.site = innermost->site_;
    innermost = innermost->outer_;
}

void RefuseCallOnHost(const char* function)
{
    ExitForBadUsage(fmt::format(
        "the host called {}, which is __aicore__; declare it __host_aicore__ if both sides need it", function));
}

void RefuseSimt() { CUBELAB_CALL("a SIMT function").NotModelled("SIMT"); }

const KernelRow& PrepareLaunch(const KernelStub& stub, LaunchRequest& request)
{
    request.kernelName = stub.name;
    request.arch = stub.arch;
    request.automaticSync = stub.automaticSync;
    LaunchScope::Take(request);
    const KernelRow* row = std::ranges::find(stub.firstRow, stub.endRow, stub.key, &KernelRow::key);
    if (row == stub.endRow) {
        ExitForBadUsage(
            fmt::format("kernel {} has no code for the cores: the linker dropped its row of the section "
                        "cubelab_kernels",
                        stub.name));
    }
    request.type = TypeOf(*row);
    request.type.startsPiecemeal = stub.scheduleMode != 1;
    CheckConfiguration(request);
    return *row;
}

}  // namespace cubelab::dialect
