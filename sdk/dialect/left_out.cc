#include "sdk/dialect/left_out.h"

#include "sdk/lower/call.h"

namespace cubelab::dialect {

void RefuseLeftOut(const char* part) { CUBELAB_CALL("the kernel's source").NotModelled(part); }

}  // namespace cubelab::dialect
