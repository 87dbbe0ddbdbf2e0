#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace cubelab::timing {

/// A path that all cores share. Time is cut into slices, each of which carries so many bytes, so transfers need not ask
/// in the order of their times.
class Bandwidth {
public:
    explicit Bandwidth(double bytesPerCycle) : sliceBytes_(bytesPerCycle * SLICE_CYCLES) {}

    /// When a transfer ends that would take `cycles` if it had the path to itself.
    double Carry(double start, double bytes, double cycles)
    {
        if (bytes <= 0) {
            return start;
        }
        slices_.resize(SLICES);
        carried_ += bytes;
        const double rate = bytes / cycles;
        for (auto number = static_cast<int64_t>(start / SLICE_CYCLES);; ++number) {
            Slice& slice = slices_[number % SLICES];
            slice = slice.number == number ? slice : Slice{number, sliceBytes_};
            const double sliceEnd = static_cast<double>(number + 1) * SLICE_CYCLES;
            const double taken = std::min({bytes, slice.room, rate * (sliceEnd - start)});
            slice.room -= taken;
            bytes -= taken;
            if (bytes <= 0) {
                return start + taken / rate;
            }
            start = sliceEnd;
        }
    }

    double CarriedBytes() const { return carried_; }
    double BytesPerCycle() const { return sliceBytes_ / SLICE_CYCLES; }

private:
    static constexpr double SLICE_CYCLES = 256;
    static constexpr uint64_t SLICES = 2048;  // older ones are forgotten

    struct Slice {
        int64_t number = -1;
        double room = 0;
    };

    double sliceBytes_;
    double carried_ = 0;
    std::vector<Slice> slices_;
};

}  // namespace cubelab::timing
