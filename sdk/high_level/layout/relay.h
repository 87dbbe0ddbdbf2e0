// Copies matrices by way of a work buffer, as the card's layout calls do. Not for kernels to include.
#pragma once

#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {

class Relay {
public:
    /// Uses `bytes` of the buffer. Nothing, after an error, if it has fewer. `to` and `from` are all of the operands.
    static std::optional<Relay> Through(const Sequence& call, const WorkBuffer& given, int64_t bytes, const Matrix& to,
                                        const Matrix& from);

    /// `cycles` are for 256 bytes, on each of the two legs.
    void Copy(const Matrix& to, const Matrix& from, uint8_t cycles = 1);

private:
    Relay(const Sequence& call, const Matrix& room) : call_(call), room_(room) {}

    const Sequence& call_;
    Matrix room_;
    int64_t next_ = 0;  // the pieces go round the buffer, so that all of it is overwritten
};

}  // namespace cubelab::sdk::high_level
