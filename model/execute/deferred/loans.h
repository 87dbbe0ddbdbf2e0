// Which parts of GM the cube cores may still have to read for copies that they have put off. Whatever is about to
// change GM recalls the loan first, and every core then catches up.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

#include "model/isa/region.h"

namespace cubelab {

class Loans {
public:
    /// Before any launch. `catchUp` waits for a borrower that is between its Borrow and its record of it.
    void AddBorrower(std::function<void()> catchUp) { borrowers_.push_back(std::move(catchUp)); }
    void BeginLaunch();

    /// False where this launch has written what it had borrowed: recalling it again and again would stall every core.
    bool Borrow(const Region& region);
    void Recall(const Region& region);

private:
    enum class State : uint8_t { Free, Refused, Lent, LentEarlier, Recalling };

    /// No two allocations are closer than this. Addresses that are far apart share a state, which costs only time.
    static constexpr int64_t GRANULE_BYTES = int64_t{1} << 21;
    static constexpr int64_t GRANULES = 4096;

    template <class Visit>
    void ForEachGranule(const Region& region, Visit visit);

    std::array<std::atomic<State>, GRANULES> states_ = {};
    std::mutex recalling_;
    std::vector<std::function<void()>> borrowers_;
};

}  // namespace cubelab
