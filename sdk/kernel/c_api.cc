#include "sdk/kernel/c_api.h"

#include "sdk/kernel/call.h"

namespace cubelab::sdk {
namespace {

void RequireModelledForm(const Call& call)
{
    if (!call.Arch().Has(Feature::WideCopyFields)) {
        call.NotModelled(fmt::format("the C API of {}", call.Arch().name));
    }
}

}  // namespace

uint64_t NzConfig() { return CUBELAB_CALL("asc_copy_gm2l1_nd2nz").Regs().nzConfig; }
void SetNzConfig(uint64_t config) { CUBELAB_CALL("asc_set_gm2l1_nz_para").Regs().nzConfig = config; }

void RefuseOption(const char* api, const char* option) { CUBELAB_CALL(api).NotModelled(option); }
void RequireModelledForm(const char* api) { RequireModelledForm(CUBELAB_CALL(api)); }

void ExpectWholeBlocks(const char* api, int64_t bytes)
{
    if (bytes % BLOCK_BYTES != 0) {
        CUBELAB_CALL(api).Warn(FindingKind::Limit, fmt::format("has a size of {} bytes", bytes),
                               "make it a multiple of 32; between GM and UB, the form with strides takes any length");
    }
}

int64_t ShortField(const char* api, const char* name, int64_t value)
{
    return CUBELAB_CALL(api).Field(name, value, 16);
}

int64_t GapInUb(const char* api, int64_t count, int64_t bytes, int64_t stride)
{
    const Call call = CUBELAB_CALL(api);
    RequireModelledForm(call);
    if (count <= 1) {
        return 0;
    }
    if (stride % BLOCK_BYTES != 0) {
        call.Fail(FindingKind::Alignment, fmt::format("has a stride of {} bytes in UB", stride),
                  "make it a multiple of 32, or the length of a run");
    }
    if (stride < bytes) {
        call.NotModelled("runs that overlap in UB");
    }
    return (stride - bytes) / BLOCK_BYTES;
}

bool TakeCopyPadValue(uint64_t& pattern)
{
    const auto value = std::exchange(CUBELAB_CALL("asc_copy_gm2ub").Regs().copyPadValue, std::nullopt);
    pattern = value.value_or(0);
    return value.has_value();
}

}  // namespace cubelab::sdk
