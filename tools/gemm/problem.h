// What is computed, whichever kernel computes it:
//
//     C = epilogue((A * B + bias) * scales)
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tools/data/element_type.h"
#include "tools/data/layout.h"

namespace cubelab::gemm {

/// The scales that C is multiplied by: one, one for each column, or that and one for each row.
enum class Dequant : uint8_t { None, Tensor, Channel, Token };
enum class EpilogueStep : uint8_t { Bias, Add, Relu, Gelu, Silu };
enum class GroupAxis : uint8_t { None, M, K };
enum class Broadcast : uint8_t { None, A, B };

inline constexpr std::string_view DEQUANT_NAMES[] = {"none", "tensor", "channel", "token"};
inline constexpr std::string_view STEP_NAMES[] = {"bias", "add", "relu", "gelu", "silu"};

/// The scales are MX exponents for an MX type. Otherwise ScaleA has those of the rows, and ScaleB the others.
enum class Input : uint8_t { A, B, Bias, ScaleA, ScaleB, Addend };
inline constexpr Input INPUTS[] = {Input::A, Input::B, Input::Bias, Input::ScaleA, Input::ScaleB, Input::Addend};

std::string_view Name(Input input);

template <class T>
struct PerInput : std::array<T, std::size(INPUTS)> {
    T& operator[](Input input) { return this->at(static_cast<size_t>(input)); }
    const T& operator[](Input input) const { return this->at(static_cast<size_t>(input)); }
};

struct Problem {
    int64_t m = 0;
    int64_t n = 0;
    int64_t k = 0;
    data::ElementType typeA = data::ElementTypeOf(DType::Fp16);
    data::ElementType typeB = typeA;
    DType typeC = DType::Fp16;
    data::Layout layoutA = data::Layout::Nd;
    data::Layout layoutB = data::Layout::Nd;
    data::Layout layoutC = data::Layout::Nd;

    int64_t batch = 1;
    Broadcast broadcast = Broadcast::None;  // the operand that all batches share
    // Groups along M share A and C, and have a B each. Groups along K share A and B, and have a C each.
    GroupAxis groupAxis = GroupAxis::None;
    std::vector<int64_t> groupSizes;

    bool bias = false;
    Dequant dequant = Dequant::None;
    std::vector<EpilogueStep> epilogue;

    /// Of batches or groups.
    int64_t Parts() const { return groupAxis == GroupAxis::None ? batch : std::ssize(groupSizes); }
    bool Has(EpilogueStep step) const;
    bool IsMx() const { return typeA.scaled; }
    bool SumsIntegers() const { return !IsFloat(typeA.stored); }
    bool WidensB() const { return Bits(typeA.stored) == 8 && Bits(typeB.stored) == 4; }
    double MultiplyAdds() const { return static_cast<double>(m) * n * k * batch; }

    /// None if the problem does not have that input.
    std::optional<data::Format> FormatOf(Input input) const;
    data::Format ResultFormat() const;
};

/// Refuses a problem that means nothing, on any chip.
void RequireMeaningful(const Problem& problem);

/// Such as "1024x576x6144, fp16 nd x fp16 zn -> fp16 nd, bias, gelu".
std::string ToString(const Problem& problem);

}  // namespace cubelab::gemm
