// Linked into a test's program in place of the model. It prints each launch and runs one core of each kind in turn,
// so that a test sees exactly what the driver asked for.
#include <cstdio>

#include "sdk/host/stream_launch.h"
#include "sdk/types/front.h"

namespace cubelab::sdk {

namespace cube {
CUBELAB_CUBE_LOWERING void Probe() {}
}  // namespace cube
namespace vector {
CUBELAB_VECTOR_LOWERING void Probe() {}
}  // namespace vector
namespace cross {
CUBELAB_CROSS_LOWERING void Probe() {}
}  // namespace cross
namespace copy {
CUBELAB_COPY_LOWERING void Probe() {}
}  // namespace copy

void LaunchOnStream(const LaunchRequest& request)
{
    std::printf("%s<%d> %d:%d%s", request.kernelName, static_cast<int>(request.blockCount), request.type.cubeCores,
                request.type.vectorCores, request.type.declaredMixed ? " mixed" : "");
    if (request.stream != nullptr) {
        std::printf(" on %s", static_cast<const char*>(request.stream));
    }
    if (request.type.cubeCores != 0) {
        request.entry(request.closure, CoreKind::Cube);
    }
    if (request.type.vectorCores != 0) {
        request.entry(request.closure, CoreKind::Vector);
    }
    std::printf("\n");
}

}  // namespace cubelab::sdk
