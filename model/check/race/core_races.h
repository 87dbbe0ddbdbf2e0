// The races between the pipes of one core. One missing flag leaves many pairs of accesses unordered, so they are
// gathered, and a race is not reported if the fix for another would mend it too. A flag that is set and never
// waited for is reported as part of the race that it leaves.
#pragma once

#include <map>

#include "model/check/race/flag_watch.h"
#include "model/check/race/use.h"

namespace cubelab::check {

class CoreRaces {
public:
    /// `isUnread` is for two writes of bytes that nothing reads, which is harmless.
    void Add(const Use& one, const Use& other, Space space, bool isUnread = false);
    void Issued(const Instruction& instruction) { flags_.Issued(instruction); }
    /// Notes those that need a fix of their own, and forgets all. Flags are judged only if the block has ended.
    void Report(const LaunchInfo& launch, Tally& tally, int core, bool hasEnded);

private:
    /// In program order.
    struct Race {
        Use first;
        Use second;
        Space space;
        // An instruction that works in place has a use for its read and another for its write.
        bool firstWrites = false;
        bool secondWrites = false;
    };

    /// Sorts races by where they end, and the shortest first. No order of execution changes that.
    using Place = std::pair<int64_t, int64_t>;

    struct Repeats {
        std::map<Place, Race> earliest;
        int64_t count = 0;
    };

    /// Errors come first. Then the two sites.
    using Kind = std::tuple<bool, const void*, const void*>;

    static bool Mends(const Race& fixed, const Race& other);

    std::map<Kind, Repeats> races_;
    FlagWatch flags_;
};

/// Whether the compiler's automatic synchronisation orders two accesses of one vector core. `later` is of pipe S or V.
bool CompilerOrders(const Use& earlier, const Use& later);

}  // namespace cubelab::check
