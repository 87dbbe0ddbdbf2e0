#include "model/machine/poll_watch.h"

#include <unwind.h>

#include <bit>
#include <boost/container_hash/hash.hpp>
#include <string_view>

namespace cubelab {
namespace {

// The registers that a call preserves, by their DWARF numbers.
#ifdef __aarch64__
constexpr int PRESERVED[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 72, 73, 74, 75, 76, 77, 78, 79};
#else
constexpr int PRESERVED[] = {3, 6, 12, 13, 14, 15};
#endif

// A poll that counts its rounds changes state for ever. It is taken for one after so many reads of one address, or of
// several (assumed).
constexpr uint64_t MOST_READS_OF_ONE = uint64_t{1} << 27;
constexpr uint64_t MOST_READS = uint64_t{1} << 31;

/// A core that has repeated a state within so many turns is still in that cycle.
constexpr uint64_t LONGEST_CYCLE = 256;

}  // namespace

uint64_t StateOf(const void* site, std::span<const std::byte> stack)
{
    struct Search {
        uintptr_t site;
        uintptr_t frame = 0;
        size_t hash = 0;
    } search = {reinterpret_cast<uintptr_t>(site)};
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* argument) {
            auto& found = *static_cast<Search*>(argument);
            if (_Unwind_GetIP(context) != found.site) {
                return _URC_NO_REASON;
            }
            for (const int number : PRESERVED) {
                boost::hash_combine(found.hash, _Unwind_GetGR(context, number));
            }
            found.frame = _Unwind_GetCFA(context);
            return _URC_END_OF_STACK;
        },
        &search);
    const auto top = reinterpret_cast<uintptr_t>(stack.data() + stack.size());
    const std::string_view frames(reinterpret_cast<const char*>(search.frame),
                                  search.frame == 0 ? 0 : top - search.frame);
    return search.hash ^ std::hash<std::string_view>()(frames) ^ search.site;
}

void PollWatch::CompareState(const void* site, std::span<const std::byte> stack)
{
    if (progressed_) {
        quietTurns_ = cyclesUntil_ = 0;
        return;
    }
    // Brent's search for a cycle: a loop's round need not divide the reads of a turn.
    const uint64_t state = StateOf(site, stack);
    cyclesUntil_ = state == earlierState_ ? quietTurns_ + LONGEST_CYCLE : cyclesUntil_;
    if (std::has_single_bit(++quietTurns_)) {
        earlierState_ = state;
    }
    const uint64_t most = previousSpan_.first == previousSpan_.second ? MOST_READS_OF_ONE : MOST_READS;
    progressed_ = quietTurns_ > cyclesUntil_ && quietTurns_ * WINDOW < most;
}

}  // namespace cubelab
