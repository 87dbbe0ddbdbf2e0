// A high-level call that works lane by lane, as a list of basic operations. A formula writes the list by computing with
// Values, and each operation on one adds a line. Not for kernels to include.
#pragma once

#include <boost/container/small_vector.hpp>

#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level::lanewise {

class Recipe;

/// Where a line finds an input, or leaves its result.
struct Slot {
    enum class Kind : uint8_t { Scalar, Source, Result, Temporary };

    Kind kind = Kind::Scalar;
    int16_t index = 0;  // a temporary has that of its line, until the recipe is allocated
};

/// What each lane holds at some point of a recipe, or a scalar.
struct Value {
    /// A literal takes the type of what it meets.
    Value(double literal = 0) : number(literal) {}
    /// The same for one that a double cannot hold.
    static Value OfBits(uint64_t pattern);

    bool IsScalar() const { return slot.kind == Slot::Kind::Scalar; }

    Recipe* recipe = nullptr;  // null for a literal
    Slot slot;
    DType type = DType::Fp32;
    double number;
    std::optional<uint64_t> pattern;  // in the place of the number
};

/// Exact, but for an integer of more than 53 bits.
double NumberIn(const vector::Argument& scalar);

class Recipe {
public:
    static constexpr size_t MOST_OPERANDS = 4;

    struct Line {
        isa::Formula formula;
        Slot to;
        std::array<Slot, 3> from;
    };

    struct Result {
        Operand start;
        int64_t count;
        int32_t step = 1;  // in elements, from lane to lane
    };

    /// Which operands may hold temporaries, beside the work buffer.
    struct Lending {
        bool result = false;
        bool firstSource = false;
        int rereadSources = 0;  // a bit for each source that the result is known to lie apart from
    };

    /// With `widens`, it takes sources of 16-bit floats as floats.
    Recipe(const Sequence& call, std::span<const vector::Argument> sources, std::span<const Result> results,
           bool widens)
        : call_(call), sources_(sources), results_(results), widens_(widens)
    {
    }

    const Sequence& Call() const { return call_; }
    std::span<const vector::Argument> Sources() const { return sources_; }
    std::span<const Result> Results() const { return results_; }
    std::span<const Line> Lines() const { return {lines_.data(), lines_.size()}; }

    Value Source(size_t index);
    /// 0, 1, 2 and so on. Only in registers.
    Value LaneNumbers(DType type);
    /// A line that gives `to`, or else the type of its inputs.
    Value Add(const isa::VectorCallFacts& facts, std::initializer_list<Value> inputs, std::optional<DType> to = {},
              Rounding rounding = Rounding::NearestEven);
    /// Makes the value the next result.
    void Store(const Value& value);
    /// For the lines from here on, on a chip whose Exp, Ln, Div and Sqrt would drop them.
    void KeepSubnormals() { keepsSubnormals_ = true; }

    /// Of the widest temporary.
    int64_t TemporaryBytes() const;
    /// Lets temporaries that are not needed at the same time share a place. Returns how many places that takes.
    int64_t Allocate(const Lending& lending);

private:
    DType TypeInside(DType type) const { return widens_ && IsFloat(type) ? DType::Fp32 : type; }
    Slot Append(const isa::Formula& formula, const std::array<Slot, 3>& from);
    Slot Moved(const Slot& slot, DType from, DType to, uint64_t scalar = 0);
    Slot Read(const Slot& slot);

    const Sequence& call_;
    std::span<const vector::Argument> sources_;
    std::span<const Result> results_;
    bool widens_;
    bool keepsSubnormals_ = false;
    int16_t stored_ = 0;
    std::array<std::optional<Slot>, MOST_OPERANDS> loaded_;
    boost::container::small_vector<Line, 128> lines_;
};

}  // namespace cubelab::sdk::high_level::lanewise
