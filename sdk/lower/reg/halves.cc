#include "sdk/lower/reg/halves.h"

namespace cubelab::sdk::vector::reg {
namespace {

StepOperand Joined(const RegisterCall& call, const Register& joined, int32_t word)
{
    return call.In(joined, Every(64, 32), 4 * word);
}

StepOperand Apart(const RegisterCall& call, const Value& value, int32_t word, int32_t half)
{
    return call.In(Word(value, word), PackedBytes(4), half * REGISTER_BYTES / 2);
}

/// It takes no time: the card works on the words where they are.
void CopyWords(const RegisterCall& call, const StepOperand& to, const StepOperand& from, bool clears)
{
    call.Record({.formula = Copying(4, 0), .to = to, .from = {from}, .lanes = HALF_LANES, .clears = clears});
}

}  // namespace

void Join(const RegisterCall& call, const Register& to, const Value& from, int32_t half)
{
    for (int32_t word = 0; word < Words(from); ++word) {
        CopyWords(call, Joined(call, to, word), Apart(call, from, word, half), word == 0);
    }
}

void Split(const RegisterCall& call, const Value& to, const std::array<Register, 2>& halves)
{
    for (int32_t word = 0; word < Words(to); ++word) {
        for (const int32_t half : {0, 1}) {
            CopyWords(call, Apart(call, to, word, half), Joined(call, halves[half], word), half == 0);
        }
    }
}

}  // namespace cubelab::sdk::vector::reg
