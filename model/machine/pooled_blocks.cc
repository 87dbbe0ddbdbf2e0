#include "model/machine/pooled_blocks.h"

#include <map>
#include <mutex>

namespace cubelab {
namespace {

std::mutex mutex;
// Never destroyed, since the program's statics may hold tensors.
auto& blocks = *new std::map<uintptr_t, int64_t>;

}  // namespace

void SetPooledBlockBytes(uintptr_t begin, int64_t bytes)
{
    const std::lock_guard lock(mutex);
    if (bytes == 0) {
        blocks.erase(begin);
    } else {
        blocks[begin] = bytes;
    }
}

int64_t PooledBlockBytes(uintptr_t begin)
{
    const std::lock_guard lock(mutex);
    const auto found = blocks.find(begin);
    return found == blocks.end() ? 0 : found->second;
}

}  // namespace cubelab
