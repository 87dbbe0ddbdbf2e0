// Sees the vector instructions of a launch as a checker would.
#pragma once

#include <set>

#include "model/isa/stream_reader.h"
#include "model/isa/vector_flow.h"
#include "model/machine/device.h"

namespace cubelab::test {

using Bytes = std::set<int64_t>;

inline Bytes Range(int64_t begin, int64_t count)
{
    Bytes bytes;
    while (count-- > 0) {
        bytes.insert(begin + count);
    }
    return bytes;
}

inline Bytes operator|(Bytes a, const Bytes& b)
{
    a.insert(b.begin(), b.end());
    return a;
}

class Watcher : StreamReader, isa::Marks {
public:
    Watcher() { Device::Instance().AddReader(*this); }
    ~Watcher() override { Device::Instance().RemoveReader(*this); }

    Bytes read;
    Bytes written;
    Bytes garbage;

private:
    void Executing(const CoreId& /*core*/, const Instruction& instruction, const Footprint& footprint) override
    {
        if (!flow_.Follow(instruction.operation, footprint, *this)) {
            return;
        }
        EXPECT_EQ(instruction.pipe, Pipe::V);
        for (const Access& access : footprint) {
            access.region.ForEachRun([&](int64_t at) {
                (access.kind == AccessKind::Read ? read : written).merge(Range(at, access.region.runBytes));
            });
        }
    }

    bool HasAny(int64_t begin, int64_t end) const override
    {
        return garbage.lower_bound(begin) != garbage.lower_bound(end);
    }

    void Set(int64_t begin, int64_t end, bool isMarked) override
    {
        garbage.erase(garbage.lower_bound(begin), garbage.lower_bound(end));
        garbage.merge(Range(begin, isMarked ? end - begin : 0));
    }

    isa::VectorFlow flow_;
};

}  // namespace cubelab::test
