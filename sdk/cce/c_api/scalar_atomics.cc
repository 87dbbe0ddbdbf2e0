#include "sdk/cce/c_api/scalar_atomics.h"

#include "sdk/cce/intrinsic_call.h"

namespace cubelab::cce::c_api {
namespace {

/// The counters go round between 0 and `value` (documented).
uint64_t Updated(Update update, uint64_t old, uint64_t value)
{
    switch (update) {
        case Update::And: return old & value;
        case Update::Or: return old | value;
        case Update::Xor: return old ^ value;
        case Update::Increment: return old >= value ? 0 : old + 1;
        default: return old == 0 || old > value ? value : old - 1;
    }
}

}  // namespace

uint64_t UpdateInGm(const char* api, Update update, InGm at, Number value, Number expected)
{
    using sdk::ScalarAtomic;
    const IntrinsicCall call({api, __builtin_return_address(0)});
    const auto bitsOf = [&](Number number) { return PatternAs(number, at.type) >> (64 - Bits(at.type)); };
    const auto run = [&](ScalarAtomic op, uint64_t bits, uint64_t expectedBits = 0) {
        return sdk::UpdateAtomically(api, op, At(at), bits, expectedBits);
    };
    const uint64_t bits = bitsOf(value);
    switch (update) {
        case Update::Add: return run(ScalarAtomic::Add, bits);
        case Update::Subtract: return run(ScalarAtomic::Add, Negated(bits, at.type));
        case Update::Max: return run(ScalarAtomic::Max, bits);
        case Update::Min: return run(ScalarAtomic::Min, bits);
        case Update::Exchange: return run(ScalarAtomic::Exchange, bits);
        case Update::CompareAndSwap: return run(ScalarAtomic::CompareAndSwap, bits, bitsOf(expected));
        default: break;
    }
    call.Refuse(IsFloat(at.type), "a float");
    for (uint64_t guess = 0;;) {
        const uint64_t old = run(ScalarAtomic::CompareAndSwap, Updated(update, guess, bits), guess);
        if (std::exchange(guess, old) == old) {
            return old;
        }
    }
}

}  // namespace cubelab::cce::c_api
