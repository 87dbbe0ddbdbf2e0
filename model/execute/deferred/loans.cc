#include "model/execute/deferred/loans.h"

namespace cubelab {

template <class Visit>
void Loans::ForEachGranule(const Region& region, Visit visit)
{
    const int64_t first = region.Begin() / GRANULE_BYTES;
    const int64_t last = std::min((region.End() - 1) / GRANULE_BYTES, first + GRANULES - 1);
    for (int64_t granule = first; granule <= last; ++granule) {
        visit(states_[static_cast<uint64_t>(granule) % GRANULES]);
    }
}

void Loans::BeginLaunch()
{
    for (std::atomic<State>& state : states_) {
        if (const State was = state.load(std::memory_order_relaxed); was == State::Lent || was == State::Refused) {
            state = was == State::Lent ? State::LentEarlier : State::Free;
        }
    }
}

bool Loans::Borrow(const Region& region)
{
    bool granted = true;
    ForEachGranule(region, [&](std::atomic<State>& state) {
        State was = state.load();
        while ((was == State::Free || was == State::LentEarlier) && !state.compare_exchange_weak(was, State::Lent)) {
        }
        granted = granted && was != State::Refused && was != State::Recalling;
    });
    return granted;
}

void Loans::Recall(const Region& region)
{
    ForEachGranule(region, [&](std::atomic<State>& state) {
        if (state.load() <= State::Refused) {
            return;
        }
        const std::lock_guard lock(recalling_);
        if (state.load() <= State::Refused) {
            return;
        }
        const State was = state.exchange(State::Recalling);
        for (const auto& catchUp : borrowers_) {
            catchUp();
        }
        state = was == State::Lent ? State::Refused : State::Free;
    });
}

}  // namespace cubelab
