// A value of two registers has the low words of 64 elements in one and their high words in the other. An operation on
// such values joins 32 elements at a time in scratch registers, works on those as on any others, and splits the
// results.
#pragma once

#include "sdk/lower/reg/recorder.h"

namespace cubelab::sdk::vector::reg {

inline constexpr int32_t HALF_LANES = REGISTER_BYTES / sizeof(uint64_t);

/// The operands for 32 of the elements, in lanes of 64 bits.
struct Half {
    int32_t index;
    Modes modes;
    Value to;
    std::span<const Value> from;
};

void Join(const RegisterCall& call, const Register& to, const Value& from, int32_t half);
void Split(const RegisterCall& call, const Value& to, const std::array<Register, 2>& halves);

/// Calls `record` with each Half. An operand of one register stands for low words; as a source, its high words are 0.
template <class Record>
void InHalves(const RegisterCall& call, const Modes& modes, const Value& to, std::span<const Value> from, Record record,
              bool readsDestination = false)
{
    const std::array results = {Scratch(RESULTS), Scratch(RESULTS + 1)};
    const std::array sources = {Scratch(SOURCES), Scratch(SOURCES + 1), Scratch(SOURCES + 2)};
    for (const int32_t half : {0, 1}) {
        Predicate mask = {Scratch(HALF_MASK)};
        if (modes.mask != nullptr) {
            call.UnpackMask(mask, *modes.mask, half);
        }
        if (modes.merges || readsDestination) {
            Join(call, results[half], to, half);
        }
        std::array<Value, 3> inputs = {};
        for (size_t input = 0; input < from.size(); ++input) {
            inputs[input] = from[input];
            if (from[input].source != nullptr) {
                Join(call, sources[input], from[input], half);
                inputs[input] = {&sources[input], from[input].type};
            }
        }
        record(Half{half,
                    {modes.mask != nullptr ? &mask : nullptr, modes.merges},
                    {&results[half], to.type},
                    std::span(inputs).first(from.size())});
    }
    Split(call, to, results);
}

}  // namespace cubelab::sdk::vector::reg
