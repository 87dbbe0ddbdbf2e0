#include "tools/data/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "model/numeric/integer.h"
#include "model/runtime/runtime.h"

namespace cubelab::data {

int HostThreads() { return CurrentDevice().Threads(); }

void ParallelFor(int64_t count, int64_t partSize, const std::function<void(int64_t, int64_t)>& work)
{
    std::atomic<int64_t> next = 0;
    const auto takeParts = [&] {
        try {
            for (int64_t first = next.fetch_add(partSize); first < count; first = next.fetch_add(partSize)) {
                work(first, std::min(first + partSize, count));
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> helpers;
    for (int64_t threads = std::min<int64_t>(HostThreads(), DivideUp(count, partSize)); threads > 1; --threads) {
        helpers.push_back(std::async(std::launch::async, takeParts));
    }
    takeParts();
    for (std::future<void>& helper : helpers) {
        helper.get();
    }
}

}  // namespace cubelab::data
