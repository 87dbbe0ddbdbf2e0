#include <fmt/format.h>

#include <map>
#include <optional>
#include <utility>

#include "tools/driver/device/refusals.h"
#include "tools/driver/syntax/address_spaces.h"
#include "tools/driver/syntax/enclosing.h"

namespace cubelab::driver {
namespace {

bool IsSpace(const Tokens& tokens, Index at) { return tokens[at] == "__gm__" || IsOnChipSpace(tokens, at); }

/// Any other name may be an alias or a template's parameter, which can bring an address space with it.
bool IsBuiltInType(const Tokens& tokens, Index at)
{
    return tokens.IsAny(at, {"void", "char", "int", "float", "half", "bfloat16_t", "bool", "int8_t", "uint8_t",
                             "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t"});
}

/// Such as `const __gm__ float*`.
struct PointerType {
    std::string_view space;  // empty if none is written
    Index end;
};

/// The pointer to a type of one word that starts here, if its address space is plain to see.
std::optional<PointerType> PointerTypeAt(const Tokens& tokens, Index at)
{
    std::string_view space;
    Index type = NOWHERE;
    for (; tokens.IsWord(at); ++at) {
        if (IsSpace(tokens, at)) {
            space = tokens[at];
        } else if (tokens[at] == "__attribute__") {
            at = tokens.After(at + 1) - 1;
        } else if (!tokens.IsAny(at, {"const", "volatile"}) && std::exchange(type, at) != NOWHERE) {
            return std::nullopt;
        }
    }
    if (type == NOWHERE || tokens[at] != "*" || (space.empty() && !IsBuiltInType(tokens, type))) {
        return std::nullopt;
    }
    while (tokens.IsAny(++at, {"const", "__restrict", "__restrict__"})) {
    }
    return PointerType{space, at};
}

class FunctionCheck {
public:
    FunctionCheck(const DeviceSource& source, const Function& function, Refusals& refusals)
        : source_(source), tokens_(source.GetTokens()), function_(function), refusals_(refusals)
    {
    }

    void CheckSignature()
    {
        const bool isKernel = function_.Has(tokens_, {"__global__"});
        if (isKernel && function_.Has(tokens_, {"__host__"})) {
            Refuse(function_.name, "a kernel cannot also be __host__");
        }
        if (isKernel && IsInClass()) {
            Refuse(function_.name, "a kernel cannot be a member of a class");
        }
        if (IsSpace(tokens_, function_.name - 2) && IsBuiltInType(tokens_, function_.name - 1)) {
            Refuse(function_.name - 2, "a return type that is no pointer cannot have an address space");
        }
        const bool isVectorFunction = function_.Has(tokens_, {"__simd_vf__"});
        for (const ListItem& item : SplitList(tokens_, function_.parameters, tokens_.Partner(function_.parameters))) {
            if (isKernel && tokens_.IsAny(item.begin, {"__ca__", "__cb__", "__cc__", "__cbuf__"})) {
                Refuse(item.begin, fmt::format("a kernel's pointers are to GM, and cannot be {}", tokens_[item.begin]));
            }
            if (item.equals == item.begin + 3 && IsSpace(tokens_, item.begin) &&
                IsBuiltInType(tokens_, item.begin + 1) && tokens_.IsWord(item.begin + 2)) {
                Refuse(item.begin, "a parameter that is no pointer cannot have an address space");
            }
            if (isVectorFunction && tokens_[item.equals - 2] == "&" && IsBuiltInType(tokens_, item.equals - 3)) {
                Refuse(item.equals - 2, "a __simd_vf__ function cannot take a reference; pass the value");
            }
        }
    }

    void CheckPointers()
    {
        for (Index at = function_.parameters; at < tokens_.Partner(function_.end); ++at) {
            if (IsSpace(tokens_, at) && IsSpace(tokens_, at + 1) && tokens_[at] != tokens_[at + 1]) {
                Refuse(at, "a type cannot be in two address spaces");
            }
            const std::optional<PointerType> type =
                tokens_.IsAny(at - 1, {"(", ",", ";", "{", "}", "<"}) ? PointerTypeAt(tokens_, at) : std::nullopt;
            if (type) {
                CheckUseOf(*type, at);
                at = type->end;
            } else if (tokens_.IsAny(at + 1, {"=", ";", ",", ")", ":", "[", "{"}) && IsDeclarator(at)) {
                spaces_.erase(tokens_[at]);
            }
        }
    }

private:
    void Refuse(Index at, std::string message) { refusals_.push_back({source_.PlaceOf(at), std::move(message)}); }

    bool IsInClass() const
    {
        const Index at = EnclosingBrace(tokens_, function_.begin);
        return at >= 0 && !OpensNamespace(tokens_, at) && !function_.Has(tokens_, {"friend"});
    }

    bool IsDeclarator(Index at) const
    {
        const Index type = tokens_.IsAny(at - 1, {"*", "&"}) ? at - 2 : at - 1;
        return (tokens_.IsWord(type) && tokens_[type] != "return") || tokens_.IsAny(type, {">", "*"});
    }

    /// The type starts at `begin`, and may be that of a variable or of a cast.
    void CheckUseOf(const PointerType& type, Index begin)
    {
        const Index next = type.end;
        if (tokens_.IsWord(next) && tokens_.IsAny(next + 1, {"=", ";", ",", ")"})) {
            if (tokens_[next + 1] == "=") {
                CheckConversion(next + 2, type.space);
            }
            // A name that is declared twice may mean either variable.
            const auto [known, isNew] = spaces_.emplace(tokens_[next], type.space);
            known->second = isNew || known->second == type.space ? type.space : "";
        } else if (tokens_[next] == ">" &&
                   tokens_.IsAny(begin - 2, {"reinterpret_cast", "static_cast", "const_cast"})) {
            CheckConversion(next + 2, type.space);
        } else if (tokens_[next] == ")" && tokens_[begin - 1] == "(" && type.space.empty()) {
            CheckConversion(tokens_[next + 1] == "(" ? next + 2 : next + 1, type.space);
        }
    }

    void CheckConversion(Index name, std::string_view to)
    {
        const auto from = spaces_.find(tokens_[name]);
        if (from != spaces_.end() && !from->second.empty() && from->second != to &&
            tokens_.IsAny(name + 1, {")", ",", ";", "+", "="})) {
            Refuse(name, fmt::format("'{0}' is a {1} pointer, and cannot become {2}; write {1} in the new type",
                                     tokens_[name], from->second,
                                     to.empty() ? "one without an address space" : fmt::format("a {} one", to)));
        }
    }

    const DeviceSource& source_;
    const Tokens& tokens_;
    const Function& function_;
    Refusals& refusals_;
    std::map<std::string_view, std::string_view> spaces_;  // of the pointers declared so far
};

}  // namespace

void RefuseDeclarations(const DeviceSource& source, Refusals& refusals)
{
    for (const Function& function : source.CoreFunctions()) {
        // SIMT code has generic pointers.
        if (function.parameters != NOWHERE && !function.Has(source.GetTokens(), {"__simt_vf__", "__simt_callee__"})) {
            FunctionCheck check(source, function, refusals);
            check.CheckSignature();
            check.CheckPointers();
        }
    }
}

}  // namespace cubelab::driver
