#include "tools/driver/syntax/pointer_arguments.h"

#include <algorithm>

#include "tools/driver/syntax/function.h"

namespace cubelab::driver {
namespace {

using Signature = PointerArguments::Signature;

bool Contains(const Tokens& tokens, Index begin, Index end, std::initializer_list<std::string_view> spellings)
{
    for (Index at = begin; at < end; at = tokens.After(at)) {
        if (tokens.IsAny(at, spellings)) {
            return true;
        }
    }
    return false;
}

/// Empty for a parameter that is no plain pointer.
std::string PointeeOf(const Tokens& tokens, const ListItem& parameter)
{
    Index star = parameter.equals - 1;
    while (star > parameter.begin && tokens.IsWord(star)) {
        --star;
    }
    const bool isPointer = tokens[star] == "*" && !Contains(tokens, parameter.begin, star, {"auto"});
    std::string pointee;
    for (Index at = parameter.begin; isPointer && at < star; ++at) {
        pointee.append(tokens[at]).append(" ");
    }
    return pointee;
}

/// It ends with the first pack, after which positions say nothing.
Signature SignatureOf(const Tokens& tokens, const Function& kernel, Index templateKeyword)
{
    const std::vector<ListItem> templateParameters =
        templateKeyword == NOWHERE ? std::vector<ListItem>()
                                   : SplitList(tokens, templateKeyword + 1, tokens.AnglePartner(templateKeyword + 1));
    Signature signature;
    for (const ListItem& item : SplitList(tokens, kernel.parameters, tokens.Partner(kernel.parameters))) {
        if (Contains(tokens, item.begin, item.equals, {"..."})) {
            signature.push_back({.isPack = true});
            break;
        }
        size_t needed = 0;
        for (Index at = item.begin; at < item.equals; ++at) {
            for (size_t index = needed; index < templateParameters.size(); ++index) {
                needed = tokens[at] == tokens[templateParameters[index].equals - 1] ? index + 1 : needed;
            }
        }
        signature.push_back({PointeeOf(tokens, item), needed});
    }
    return signature;
}

/// `a < b, c > d` is one argument or two, and only their number tells. Empty if it does not.
std::vector<ListItem> ArgumentsOf(const Tokens& tokens, Index open, size_t parameters)
{
    std::vector<ListItem> fewest = SplitList(tokens, open, tokens.Partner(open));
    const std::vector<ListItem> most = SplitList(tokens, open, tokens.Partner(open), false);
    if (fewest.size() == most.size() || fewest.size() == parameters) {
        return fewest;
    }
    return most.size() == parameters ? most : std::vector<ListItem>();
}

}  // namespace

PointerArguments::PointerArguments(Tokens& tokens) : tokens_(tokens)
{
    for (Index at = 0; at < tokens.Size(); ++at) {
        const Function kernel = tokens[at] == "__global__" ? ParseFunction(tokens, at) : Function();
        if (kernel.parameters == NOWHERE) {
            continue;
        }
        Index keyword = kernel.begin;
        while (keyword < at && tokens[keyword] != "template") {
            ++keyword;
        }
        const bool isInstance = keyword < at && (tokens[keyword + 1] != "<" || tokens[keyword + 2] == ">");
        if (!isInstance) {
            kernels_[tokens[kernel.name]].push_back(SignatureOf(tokens, kernel, keyword < at ? keyword : NOWHERE));
        }
    }
}

void PointerArguments::Convert(Index calleeEnd, Index open)
{
    const Index last = calleeEnd - 1;
    const Index angle = tokens_[last] == ">" ? tokens_.AnglePartner(last) : calleeEnd;
    const size_t given = SplitList(tokens_, angle, last).size();
    const auto kernel = kernels_.find(tokens_[angle - 1]);
    if (kernel == kernels_.end()) {
        return;
    }
    const Signature& longest = *std::ranges::max_element(kernel->second, {}, &Signature::size);
    const std::vector<ListItem> arguments = ArgumentsOf(tokens_, open, longest.size());
    for (size_t index = 0; index < std::min(arguments.size(), longest.size()); ++index) {
        const auto [begin, end, equals] = arguments[index];
        if (begin == end || tokens_[end - 1] == "...") {
            return;
        }
        const bool isSettled = std::ranges::all_of(kernel->second, [&](const Signature& overload) {
            if (index >= overload.size()) {
                return overload.empty() || !overload.back().isPack;
            }
            return overload[index].pointee == longest[index].pointee && overload[index].templateArguments <= given;
        });
        if (isSettled && !longest[index].pointee.empty()) {
            tokens_.InsertAfter(begin - 1, "::cubelab::dialect::PassPointer(");
            tokens_.InsertBefore(end, ")");
        }
    }
}

}  // namespace cubelab::driver
