// The rules of Matmul's tiling classes.
#include "sdk/host/tiling/matmul.h"

#include <fmt/format.h>

#include "model/rules/matmul.h"
#include "model/runtime/runtime.h"

namespace cubelab::sdk::matmul {

namespace {

void Expect(bool isKept, const Rule& rule, const char* api, const void* caller)
{
    if (!isKept) {
        Finding finding = Breach(rule);
        finding.message = fmt::format("{} {}", api, finding.message);
        finding.sites = {{caller}};
        CurrentFindings().ReportOnce(std::move(finding));
    }
}

}  // namespace

void CheckResultIsReady(const char* api, bool hasTiling)
{
    Expect(hasTiling, rules::MATMUL_RESULT_AFTER_TILING, api, __builtin_return_address(0));
}

void CheckConfigType(int32_t type)
{
    Expect(type == 0 || type == 1, rules::MATMUL_CONFIG_TYPE, "SetMatmulConfigParams", __builtin_return_address(0));
}

void CheckSplitK(bool isInGm, bool hasBias)
{
    Expect(isInGm && !hasBias, rules::MATMUL_SPLIT_K, "GetTiling", __builtin_return_address(0));
}

}  // namespace cubelab::sdk::matmul
