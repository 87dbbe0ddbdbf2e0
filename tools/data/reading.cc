#include "tools/data/reading.h"

#include <algorithm>

#include "tools/data/codebook.h"
#include "tools/data/element_type.h"
#include "tools/data/refuse.h"
#include "tools/data/warnings.h"

namespace cubelab::data {
namespace {

bool CanBeBits(std::optional<DType> declared, DType wanted)
{
    return ElementBytes(declared.value_or(DType::Uint8)) == ElementBytes(wanted) &&
           (!declared || declared == wanted || !IsFloat(*declared));
}

bool TravelsAsUint8(DType type)
{
    return type == DType::HiFloat8 || type == DType::Fp8E8M0 || type == DType::Fp4E2M1 || type == DType::Fp4E1M2;
}

}  // namespace

DType TypeAsRead(std::string_view name, std::optional<DType> declared, DType wanted, Reading reading)
{
    if (reading == Reading::Bits && CanBeBits(declared, wanted)) {
        return wanted;
    }
    if (!declared && !HasCodebook(wanted)) {
        Refuse("'{}' holds raw bytes, which cannot be read as {}", name, NameOf(wanted));
    }
    return !declared || (declared == DType::Uint8 && TravelsAsUint8(wanted)) ? wanted : *declared;
}

void RequireBits(std::string_view name, std::optional<DType> declared, DType wanted)
{
    if (!CanBeBits(declared, wanted)) {
        Refuse("'{}' holds {}, but the bits of {} come as integers of {} bits", name,
               declared ? NameOf(*declared) : "single bytes", NameOf(wanted), 8 * ElementBytes(wanted));
    }
}

void RequireCodes(const Matrix& matrix, std::string_view name)
{
    if (Bits(matrix.Type()) == 4 && std::ranges::any_of(matrix.View(), [](uint8_t code) { return code > 0xf; })) {
        Refuse("'{}' has bytes above 15, but a logical matrix holds one {} code in each byte", name,
               NameOf(matrix.Type()));
    }
}

Matrix ConvertInput(Matrix matrix, DType wanted, std::string_view name, Flushed* flushed)
{
    if (matrix.Type() == wanted) {
        return matrix;
    }
    WarnIfLikeBits(name, matrix.Type(), wanted);
    Flushed own;
    Matrix converted = About(name, [&] { return Convert(matrix, wanted, &own); });
    own.Report(name, NameOf(wanted));
    if (flushed != nullptr) {
        flushed->Add(own);
    }
    return converted;
}

void WarnIfLikeBits(std::string_view name, DType declared, DType wanted)
{
    if (IsUnsigned(declared) && Bits(declared) == Bits(wanted) && (wanted == DType::Bf16 || HasCodebook(wanted))) {
        Warn(
            fmt::format("'{}' holds {}, which is taken by value; if those are the bits of {}, give --bits, or "
                        "bits=True in Python",
                        name, NameOf(declared), NameOf(wanted)));
    }
}

}  // namespace cubelab::data
