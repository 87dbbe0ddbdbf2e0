// Lowers every call of call_table.h: checks it, writes its recipe and follows that.
#include <boost/container/static_vector.hpp>

#include "model/rules/high_level.h"
#include "sdk/high_level/lanewise/call_facts.h"
#include "sdk/high_level/lanewise/follow.h"
#include "sdk/high_level/lanewise/formulas.h"
#include "sdk/high_level/lanewise/front.h"

namespace cubelab::sdk::high_level::lanewise {

namespace {

using vector::Argument;

constexpr Value (*FORMULAS[])(const Inputs&) = {
#define CUBELAB_LANE_CALL(Name, ...) Name##Of,
#include "sdk/high_level/lanewise/call_table.h"
};

bool Widens(const Sequence& call, const CallFacts& facts, const Options& options)
{
    switch (facts.widening) {
        case columns::NEVER: return false;
        case columns::IN_MEMORY: return !call.HasRegisters();
        case columns::IN_REGISTERS: return call.HasRegisters();
        case columns::ON_REQUEST: return options.isPrecise;
        default: return true;
    }
}

bool CheckAlgorithm(const Sequence& call, CallName name, const Options& options, DType type)
{
    if (!options.isPrecise || FactsFor(name).widening == columns::ON_REQUEST) {
        return true;
    }
    call.Require(Feature::WideVectorUnit, "a choice of algorithm");
    if (name == CallName::Atan || name == CallName::Fmod) {
        call.RequireType({vector::types::SINGLE}, type);
    }
    return call.Insist(
        name != CallName::Fmod || (options.steps >= 1 && options.steps <= AscendC::FMOD_ITERATION_NUM_MAX),
        rules::FMOD_ROUNDS, "has iterationNum = {}", options.steps);
}

bool Overlaps(const Argument& source, const Recipe::Result& result)
{
    return source.kind == Argument::Kind::Packed &&
           Matrix{source.operand, 1, result.count}.Overlaps({result.start, 1, result.count});
}

void RunInMemory(Recipe& recipe, const CallFacts& facts, const Options& options, const WorkBuffer& work)
{
    const Recipe::Result& result = recipe.Results().front();
    const int64_t bytes = BytesOf(recipe.Sources().front().operand.type, 1);
    const bool fits = recipe.TemporaryBytes() <= bytes;
    const bool worksInResult = fits && (facts.habits & columns::WRITES_LAST) != 0 && work.isGiven &&
                               work.start.address == result.start.address;
    const Recipe::Lending lending = {
        .result = fits && !worksInResult,
        .firstSource = facts.Reuses(bytes, options) && !Overlaps(recipe.Sources().front(), result),
        .rereadSources = fits ? facts.habits & columns::REREADS_BOTH : 0};
    const Sequence& call = recipe.Call();
    for (size_t index = 0; index < recipe.Sources().size(); ++index) {
        const Argument& source = recipe.Sources()[index];
        if (!Overlaps(source, result)) {
            continue;
        }
        const bool mayReread = fits && index == 0 && (facts.habits & columns::MAY_REREAD) != 0;
        if (call.Expect((lending.rereadSources >> index & 1) == 0, rules::SOURCE_IS_READ_AGAIN,
                        "has a destination that overlaps its source") &&
            call.Expect(!mayReread, rules::BASE_IS_READ_AGAIN, "has a destination that overlaps its base")) {
            call.ExpectApartOrInPlace({result.start, 1, result.count}, {source.operand, 1, result.count});
        }
    }
    const int64_t laneBytes = facts.Parts(bytes, options) * bytes;
    FollowInMemory(recipe, lending, work, {laneBytes, facts.shortestPiece * laneBytes, worksInResult});
}

void RunInRegisters(Recipe& recipe, CallName name, const Options& options, const WorkBuffer& given)
{
    const DType type = recipe.Sources().front().operand.type;
    const int64_t bytes = BytesOf(type, 1);
    const int64_t count = recipe.Results().front().count;
    for (const Argument& source : recipe.Sources()) {
        if (source.kind == Argument::Kind::Packed) {
            recipe.Call().ExpectApartOrInPlace({recipe.Results().front().start, 1, count}, {source.operand, 1, count});
        }
    }
    const Spill spill = IsFloat(type) ? SpillOf(name, options, bytes, count) : Spill();
    if (spill.bytes == 0) {
        // The documents give the buffer to the call, whether or not this chip needs it.
        FollowInRegisters(recipe, given, std::min(given.bytes, FactsFor(name).Parts(bytes, options) * bytes * count));
    } else if (const std::optional<WorkBuffer> work = recipe.Call().Take(given, DType::Uint8, spill.leastBytes)) {
        FollowInRegisters(recipe, *work, std::min(work->bytes, spill.bytes));
    }
}

}  // namespace

void Evaluate(CallName name, const Options& options, std::initializer_list<Operand> to,
              std::initializer_list<Argument> from, const WorkBuffer& work, int64_t count)
{
    const CallFacts& facts = FactsFor(name);
    CUBELAB_SEQUENCE(facts.name);
    const DType type = from.begin()->operand.type;
    call.RequireType(facts.types, type);
    if (!CheckAlgorithm(call, name, options, type)) {
        return;
    }
    count = call.Counted(count);
    boost::container::static_vector<Recipe::Result, Recipe::MOST_OPERANDS> results;
    for (const Operand& result : to) {
        results.push_back({call.PlacedInUb(result, "a destination"), count});
    }
    boost::container::static_vector<Argument, Recipe::MOST_OPERANDS> sources(from);
    for (Argument& source : sources) {
        if (source.kind != Argument::Kind::Scalar) {
            source.operand = call.Place(source, "a source", {}).start;
        }
    }
    if (count == 0) {
        return;
    }

    Recipe recipe(call, {sources.data(), sources.size()}, {results.data(), results.size()},
                  Widens(call, facts, options) || to.begin()->type == DType::Fp32);
    const auto source = [&](size_t index) { return index < sources.size() ? recipe.Source(index) : Value(); };
    recipe.Store(FORMULAS[static_cast<int>(name)]({options, recipe, source(0), source(1), source(2)}));
    call.HasRegisters() ? RunInRegisters(recipe, name, options, work) : RunInMemory(recipe, facts, options, work);
}

}  // namespace cubelab::sdk::high_level::lanewise
