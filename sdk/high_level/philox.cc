#include "sdk/high_level/philox.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/lanewise/follow.h"
#include "sdk/high_level/lanewise/operations.h"

namespace cubelab::sdk::high_level {

namespace {

using lanewise::Recipe;
using lanewise::Value;

constexpr int WORDS = AscendC::PHILOX_COUNTER_SIZE;
constexpr double LOW_WORD = UINT32_MAX;

/// A lane has one counter. Each of its words is kept in 64 bits, where its product fits.
using Words = std::array<Value, WORDS>;

Words Counters(Recipe& recipe, const AscendC::PhiloxCounter& first, const AscendC::PhiloxRandomParams& shape)
{
    Value offset = recipe.LaneNumbers(DType::Uint64);
    if (shape.row > 1 && shape.stride != shape.column) {
        const uint32_t perRow = shape.column / WORDS;
        const uint32_t skipped = (shape.stride - shape.column) / WORDS;
        offset = offset + offset / perRow * skipped;
    }
    const auto joined = [&](int word) { return Value::OfBits(uint64_t{first[word + 1]} << 32 | first[word]); };
    const Value low = offset + joined(0);
    const Value high = (low < offset) + joined(2);
    return {low & LOW_WORD, low >> 32, high & LOW_WORD, high >> 32};
}

Words Scrambled(Words words, int rounds, const AscendC::PhiloxKey& firstKey)
{
    std::array key = {firstKey[0], firstKey[1]};
    for (int round = 0; round < rounds; ++round) {
        const Value first = words[0] * 0xd2511f53;
        const Value second = words[2] * 0xcd9e8d57;
        words = {(second >> 32) ^ words[1] ^ key[0], second & LOW_WORD, (first >> 32) ^ words[3] ^ key[1],
                 first & LOW_WORD};
        key = {key[0] + 0x9e3779b9, key[1] + 0xbb67ae85};
    }
    return words;
}

}  // namespace

void WriteRandom(const Operand& to, int rounds, const AscendC::PhiloxKey& key, const AscendC::PhiloxCounter& counter,
                 AscendC::PhiloxRandomParams shape, bool isStrided)
{
    CUBELAB_SEQUENCE("PhiloxRandom");
    call.RequireType({{}, vector::types::INT32 | vector::types::SINGLE}, to.type);
    if (!call.Insist(rounds == 7 || rounds == 10, rules::PHILOX_ROUNDS, "is asked for {} rounds", rounds)) {
        return;
    }
    if (isStrided) {
        const bool isOneRun = shape.row <= 1 || shape.stride == shape.column;
        const bool keepsRules = shape.column % WORDS == 0 && shape.stride % WORDS == 0 && shape.stride >= shape.column;
        if (!call.Insist(keepsRules || isOneRun, rules::PHILOX_ROWS, "has column = {} and stride = {}", shape.column,
                         shape.stride)) {
            return;
        }
        call.Expect(keepsRules, rules::PHILOX_ONE_RUN);
    }
    const int64_t count = call.Counted(static_cast<int64_t>(uint64_t{shape.row} * shape.column));
    const Operand start = call.PlacedInUb(to, "a destination");
    if (count == 0) {
        return;
    }
    std::array<Recipe::Result, WORDS> results;
    for (int word = 0; word < WORDS; ++word) {
        results[word] = {start + BytesOf(to.type, word), (count - word + WORDS - 1) / WORDS, WORDS};
    }
    Recipe recipe(call, {}, results, false);
    for (const Value& word : Scrambled(Counters(recipe, counter, shape), rounds, key)) {
        const Value bits = Cast(word, DType::Uint32);
        // As a float, the low 23 bits are the mantissa of a number from 1 to 2.
        recipe.Store(IsFloat(to.type) ? (As(bits & 0x7fffff, to.type) | 1) - 1 : As(bits, to.type));
    }
    FollowInRegisters(recipe);
}

}  // namespace cubelab::sdk::high_level
