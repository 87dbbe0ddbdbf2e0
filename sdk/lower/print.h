// Text from a kernel, and failed assertions.
#pragma once

#include "sdk/types/front.h"

namespace cubelab::sdk {

/// An argument that knows its kind, so that a conversion of the wrong width still prints the value.
struct PrintValue {
    bool isReal = false;
    bool isSigned = false;
    uint8_t bytes = 0;
    int64_t integer = 0;
    double real = 0;

    PrintValue() = default;

    template <class T>
    CUBELAB_API PrintValue(T value) : isSigned(std::is_signed_v<T>), bytes(sizeof value)
    {
        if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
            integer = reinterpret_cast<int64_t>(value);
        } else if constexpr (std::is_floating_point_v<T> || IsFloat(DTYPE_OF<T>)) {
            isReal = true;
            real = static_cast<double>(value);
        } else {
            integer = static_cast<int64_t>(value);
        }
    }
};

struct PrintCall {
    const char* format;
    const PrintValue* values;
    int count;
};

CUBELAB_LOWERING int Print(const PrintCall& print);
[[noreturn]] CUBELAB_LOWERING void FailAssertion(const char* condition, const PrintCall& message);

template <class... Values>
[[noreturn]] CUBELAB_API void FailWith(const char* condition, const char* format = "", Values... values)
{
    const PrintValue erased[] = {values..., {}};
    FailAssertion(condition, {format, erased, sizeof...(values)});
}

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
#define CUBELAB_PRINTS false
#else
#define CUBELAB_PRINTS true
#endif

}  // namespace cubelab::sdk
