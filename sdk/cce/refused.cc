#include "sdk/cce/refused.h"

#include "sdk/cce/c_api/refused.h"
#include "sdk/cce/intrinsic_call.h"

namespace {

[[noreturn]] void Refuse(cubelab::CallSite site)
{
    cubelab::sdk::Call(site).Fail(cubelab::FindingKind::Unsupported, "is a call that cubelab does not support",
                                  "docs/intrinsics.md lists those that it does");
}

}  // namespace

#define CUBELAB_REFUSED(name) \
    int64_t name(...) { Refuse(CUBELAB_SITE); }
CUBELAB_REFUSED_INTRINSICS(CUBELAB_REFUSED)
CUBELAB_REFUSED_C_API(CUBELAB_REFUSED)
