// Collects the bytes that the vector instructions of a launch read and write.
#pragma once

#include <set>

#include "model/isa/stream_reader.h"
#include "model/runtime/runtime.h"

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

class Watcher : StreamReader {
public:
    Watcher() { CurrentDevice().AddReader(*this); }
    ~Watcher() override { CurrentDevice().RemoveReader(*this); }

    Bytes read;
    Bytes written;

private:
    void Executing(const CoreId& /*core*/, const Instruction& instruction, const Footprint& footprint) override
    {
        if (instruction.pipe != Pipe::V) {
            return;
        }
        for (const Access& access : footprint) {
            access.region.ForEachRun([&](int64_t at) {
                (access.kind == AccessKind::Read ? read : written).merge(Range(at, access.region.runBytes));
            });
        }
    }
};

}  // namespace cubelab::test
