#include "sdk/lower/print.h"

#include <fmt/printf.h>

#include <cstring>

#include "model/runtime/runtime.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {
namespace {

/// `specification` is a conversion without its length modifier and letter.
std::string Convert(const std::string& specification, char letter, const PrintValue& value)
{
    const int64_t integer = value.isReal ? static_cast<int64_t>(value.real) : value.integer;
    const std::string conversion = specification + letter;
    if (std::strchr("fFeEgGaA", letter) != nullptr) {
        return fmt::sprintf(conversion, value.isReal ? value.real : static_cast<double>(integer));
    }
    switch (letter) {
        case 's': return fmt::sprintf(conversion, integer == 0 ? "(null)" : reinterpret_cast<const char*>(integer));
        case 'p': return fmt::sprintf(conversion, reinterpret_cast<const void*>(integer));
        case 'c': return fmt::sprintf(conversion, static_cast<char>(integer));
        default: break;
    }
    // C promotes the narrow types to int, whose width decides how a negative value looks without its sign.
    return value.bytes <= sizeof(int) && !value.isReal ? fmt::sprintf(conversion, static_cast<int>(integer))
                                                       : fmt::sprintf(specification + "ll" + letter, integer);
}

/// A conversion that is malformed or has no argument is printed as it stands.
std::string Format(const PrintCall& print)
{
    std::string text;
    int used = 0;
    for (const char* at = print.format; *at != '\0'; ++at) {
        if (*at != '%' || at[1] == '%') {
            text += *at;
            at += *at == '%' ? 1 : 0;
            continue;
        }
        const char* start = at;
        std::string specification = "%";
        for (++at; *at != '\0' && std::strchr("-+ #0123456789.*hlLqjzt", *at) != nullptr; ++at) {
            if (*at == '*' && used < print.count) {
                specification += std::to_string(print.values[used++].integer);
            } else if (std::isalpha(*at) == 0) {
                specification += *at;
            }
        }
        if (*at == '\0') {
            return text + start;
        }
        try {
            text += used < print.count ? Convert(specification, *at, print.values[used++]) : std::string(start, at + 1);
        } catch (const fmt::format_error&) {
            text.append(start, at + 1);
        }
    }
    return text;
}

[[noreturn]] void Stop(const CallSite& site, const char* condition, std::string message)
{
    message.erase(message.find_last_not_of('\n') + 1);
    if (Core::Current() == nullptr) {
        CurrentFindings().Report(
            {FindingKind::Trap,
             fmt::format("the assertion '{}' failed {}", condition == nullptr ? "false" : condition, message),
             {{site.returnAddress}}});
        std::abort();
    }
    // In place, since a failed core does not unwind.
    message = condition == nullptr ? "stops the kernel"
                                   : fmt::format("failed: {}{}{}", condition, message.empty() ? "" : ": ", message);
    Call(site).Fail(FindingKind::Trap, std::move(message));
}

}  // namespace

int Print(const PrintCall& print)
{
    const std::string text = Format(print);
    if (Core* core = Core::Current()) {
        core->Print(text);
    } else {
        std::fwrite(text.data(), 1, text.size(), stdout);
    }
    return static_cast<int>(text.size());
}

void FailAssertion(const char* condition, const PrintCall& message)
{
    Stop({condition == nullptr ? "Trap" : "an assertion", __builtin_return_address(0)}, condition, Format(message));
}

}  // namespace cubelab::sdk

extern "C" [[noreturn]] void cubelab_assert_fail(const char* condition, const char* /*file*/, unsigned /*line*/,
                                                 const char* /*function*/) noexcept
{
    cubelab::sdk::Stop({"an assertion", __builtin_return_address(0)}, condition, "");
}
