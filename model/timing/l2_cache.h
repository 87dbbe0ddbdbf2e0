#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace cubelab::timing {

/// Which of a fixed set of sectors L2 holds: those used last (observed), written back when they leave (assumed).
class L2Cache {
public:
    struct Sector {
        uint32_t older = 0;
        uint32_t newer = 0;
        float arrival = 0;  // the cycle at which HBM delivers it
        bool isHeld = false;
        bool isDirty = false;
    };

    L2Cache(uint32_t sectors, int64_t capacity) : sectors_(sectors + 1), ends_(sectors), room_(capacity)
    {
        sectors_[ends_].older = sectors_[ends_].newer = ends_;
    }

    Sector& operator[](uint32_t number) { return sectors_[number]; }

    /// Makes it the newest. True if a dirty sector had to leave.
    bool Use(uint32_t number)
    {
        bool writesBack = false;
        if (sectors_[number].isHeld) {
            Unlink(number);
        } else if (room_ > 0) {
            --room_;
        } else {
            Sector& oldest = Unlink(sectors_[ends_].newer);
            oldest.isHeld = false;
            writesBack = std::exchange(oldest.isDirty, false);
        }
        Sector& sector = sectors_[number];
        sector.isHeld = true;
        sector.older = sectors_[ends_].older;
        sector.newer = ends_;
        sectors_[sector.older].newer = sectors_[ends_].older = number;
        return writesBack;
    }

    /// For a launch that follows.
    void RestartClock()
    {
        for (Sector& sector : sectors_) {
            sector.arrival = 0;
        }
    }

private:
    Sector& Unlink(uint32_t number)
    {
        Sector& sector = sectors_[number];
        sectors_[sector.older].newer = sector.newer;
        sectors_[sector.newer].older = sector.older;
        return sector;
    }

    std::vector<Sector> sectors_;  // a ring, from old to new
    uint32_t ends_;                // where it closes
    int64_t room_;
};

}  // namespace cubelab::timing
