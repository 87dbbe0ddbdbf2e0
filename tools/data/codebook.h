// The types of 8 bits and fewer that C++ lacks, as tables of their values. They are written from the formats'
// definitions and not taken from the model, so that a reference computed through them checks the model's.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/numeric/dtype.h"

namespace cubelab::data {

constexpr bool HasCodebook(DType type) { return Bits(type) == 4 || (Bits(type) == 8 && IsFloat(type)); }

class Codebook {
public:
    static const Codebook& Of(DType type);

    float Value(uint8_t code) const { return values_[code]; }
    float Largest() const { return ascending_.back().value; }

    /// The code of the nearest finite value. A tie goes to the even code, and in hif8 and e8m0 away from zero.
    uint8_t Nearest(double value) const;

    /// As Nearest, but infinity and NaN keep their meaning. Negative if the type cannot hold `value`: it is out of
    /// range, or would change as an integer.
    int Encode(double value) const;

private:
    struct CodedValue {
        float value;
        float upTo;  // halfway to the next
        uint8_t code;
    };

    explicit Codebook(DType type);
    int Find(float value) const;

    DType type_;
    std::array<float, 256> values_{};
    std::vector<CodedValue> ascending_;  // the finite values that are not negative
};

}  // namespace cubelab::data
