#pragma once

#include <cstdint>

namespace team {

class Splitter {
public:
    explicit Splitter(int64_t tile);
    virtual ~Splitter();
    virtual uint32_t Blocks(int64_t count) const;

private:
    int64_t tile_;
};

/// False without the library that it loads.
bool AskTuner();
/// No source has this.
int64_t TuneOffline();

}  // namespace team
