#include "tools/driver/syntax/unused_declarations.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "tools/driver/syntax/function.h"

namespace cubelab::driver {
namespace {

struct Declaration {
    Index begin;
    Index end;
    bool isUsed = false;
};

bool IsClassKey(const Tokens& tokens, Index at) { return tokens.IsAny(at, {"struct", "class", "union", "enum"}); }

/// The position after any template parameters and attributes.
Index SkipHead(const Tokens& tokens, Index at)
{
    for (;;) {
        if (tokens[at] == "template" && tokens[at + 1] == "<" && tokens.AnglePartner(at + 1) != NOWHERE) {
            at = tokens.AnglePartner(at + 1) + 1;
        } else if (tokens.IsAny(at, {"__attribute__", "alignas"})) {
            at = tokens.After(at + 1);
        } else if (tokens[at] == "[") {
            at = tokens.After(at);
        } else {
            return at;
        }
    }
}

/// The position after the declaration. One that opens a namespace ends with its brace.
Index EndOf(const Tokens& tokens, Index first)
{
    bool mayBeFunction = !IsClassKey(tokens, first) && tokens[first] != "typedef";
    bool isOperator = false;
    for (Index at = first; at < tokens.Size(); at = tokens.After(at)) {
        if (tokens.IsAny(at, {";", "}"}) || (tokens[at] == "{" && OpensNamespace(tokens, at))) {
            return at + 1;
        }
        isOperator |= tokens[at] == "operator";
        mayBeFunction &= tokens[at] != "=" || isOperator;
        // After a function's body comes the next declaration; after an initialiser, more punctuation.
        if (tokens[at] == "{" && mayBeFunction && !tokens.IsAny(tokens.After(at), {";", ",", "{", ">"})) {
            return tokens.After(at);
        }
    }
    return tokens.Size();
}

Index NameOfType(const Tokens& tokens, Index key, Index end)
{
    // The enumerators of a plain enum are names too.
    const bool isEnum = tokens[key] == "enum";
    if (isEnum && !IsClassKey(tokens, key + 1)) {
        return NOWHERE;
    }
    const Index name = SkipHead(tokens, key + (isEnum ? 2 : 1));
    const bool declaresNoMore = end - 2 == name || tokens[end - 2] == "}";
    return declaresNoMore && tokens.IsAny(name + 1, {"{", ":", ";", "<", "final"}) ? name : NOWHERE;
}

/// `isInert` says that it is no variable whose initialiser could do something.
Index NameOfFunctionOrConstant(const Tokens& tokens, Index first, Index end, bool isInert)
{
    Index name = NOWHERE;
    Index at = first;
    for (; at < end && !tokens.IsAny(at, {"(", "=", "{", "[", ";"}); ++at) {
        if (tokens.IsAny(at, {"operator", "typedef", "static_assert", "namespace", "template"})) {
            return NOWHERE;
        }
        if (tokens.IsAny(at, {"__attribute__", "decltype"})) {
            at = tokens.After(at + 1) - 1;
        } else if (tokens[at] == "<") {
            at = tokens.AnglePartner(at) == NOWHERE ? end : tokens.AnglePartner(at);
        } else if (tokens.IsWord(at)) {
            isInert |= tokens[at] == "constexpr";
            name = at;
        }
    }
    if (at >= end || tokens[name - 1] == "::") {
        return NOWHERE;
    }
    isInert |= tokens[at] == "(" && !tokens.IsAny(at + 1, {"*", "&"});
    // After a comma there may be a second name.
    for (; at < end && tokens[at] != ","; at = tokens.After(at)) {
    }
    return isInert && at >= end ? name : NOWHERE;
}

/// The one name through which the declaration can be used, or NOWHERE if it has to stay in any case.
Index NameOf(const Tokens& tokens, Index begin, Index first, Index end)
{
    bool isLowering = false;  // which may be declared through an alias of its type
    for (Index at = begin; at < first; ++at) {
        isLowering |= tokens[at] == "nomerge";
        if (tokens.IsAny(at, {"constructor", "used"})) {
            return NOWHERE;
        }
    }
    if (tokens[first] == "using") {
        return tokens[first + 1] == "namespace" ? NOWHERE : tokens[first + 2] == "=" ? first + 1 : end - 2;
    }
    return IsClassKey(tokens, first) ? NameOfType(tokens, first, end)
                                     : NameOfFunctionOrConstant(tokens, first, end, isLowering);
}

/// Says whether places in the text, taken in order, are in a file under one of the directories.
class FileFilter {
public:
    FileFilter(std::string_view text, std::span<const std::string> directories) : text_(text), directories_(directories)
    {
    }

    bool Covers(std::string_view token)
    {
        while (marker_ < static_cast<size_t>(token.data() - text_.data())) {
            const std::string_view file = text_.substr(text_.find('"', marker_) + 1);
            covers_ = std::ranges::any_of(directories_, [&](const std::string& path) {
                return file.starts_with(path) && file.substr(path.size()).starts_with('/');
            });
            marker_ = text_.find("\n# ", marker_ + 1);
        }
        return covers_;
    }

private:
    std::string_view text_;
    std::span<const std::string> directories_;
    size_t marker_ = 0;
    bool covers_ = false;
};

class Usage {
public:
    Usage(const Tokens& tokens, FileFilter filter) : tokens_(tokens)
    {
        Index usedFrom = 0;
        for (Index at = 0; at < tokens.Size();) {
            if (!filter.Covers(tokens[at]) || tokens[at].starts_with('#')) {
                ++at;
                continue;
            }
            const Index first = SkipHead(tokens, at);
            const Index end = EndOf(tokens, first);
            if (const Index name = NameOf(tokens, at, first, end); name != NOWHERE && tokens.IsWord(name)) {
                unread_.push_back({std::exchange(usedFrom, end), at});
                byName_[tokens[name]].push_back(declarations_.size());
                declarations_.push_back({at, end});
            }
            at = end;
        }
        unread_.push_back({usedFrom, tokens.Size()});
        // Loops over ranges and structured bindings use these without a word.
        for (const char* name : {"begin", "end", "get", "tuple_size", "tuple_element"}) {
            Use(name);
        }
        while (!unread_.empty()) {
            const Declaration next = unread_.back();
            unread_.pop_back();
            const bool isEnum = next.isUsed && tokens[next.begin] == "enum";
            for (Index at = next.begin; at < next.end; ++at) {
                // The tables of calls have an enumerator for each.
                if (tokens.IsWord(at) &&
                    !(isEnum && tokens.IsAny(at - 1, {"{", ","}) && tokens.IsAny(at + 1, {",", "}"}))) {
                    Use(tokens[at]);
                }
            }
        }
    }

    /// `text` is that of the tokens.
    std::string WithoutUnused(std::string_view text) const
    {
        std::string kept;
        kept.reserve(text.size());
        const char* copied = text.data();
        for (const Declaration& declaration : declarations_) {
            if (!declaration.isUsed) {
                const std::string_view dropped(tokens_[declaration.begin].begin(), tokens_[declaration.end - 1].end());
                KeepLines(dropped, kept.append(copied, dropped.begin()));
                copied = dropped.end();
            }
        }
        return kept.append(copied, text.data() + text.size());
    }

private:
    void Use(std::string_view name)
    {
        if (const auto named = byName_.extract(name)) {
            for (const size_t index : named.mapped()) {
                declarations_[index].isUsed = true;
                unread_.push_back(declarations_[index]);
            }
        }
    }

    /// Appends only the line breaks, line markers and pragmas.
    static void KeepLines(std::string_view text, std::string& kept)
    {
        for (size_t at = text.find('\n'); at != std::string_view::npos;) {
            const size_t next = text.find('\n', at + 1);
            kept += text.substr(at).starts_with("\n#") ? text.substr(at, next - at) : "\n";
            at = next;
        }
    }

    const Tokens& tokens_;
    std::vector<Declaration> declarations_;
    std::unordered_map<std::string_view, std::vector<size_t>> byName_;  // of those not yet known to be used
    std::vector<Declaration> unread_;                                   // used, but not yet searched for names
};

}  // namespace

std::string DropUnusedDeclarations(std::string_view text, std::span<const std::string> directories)
{
    const Tokens tokens(text);
    return Usage(tokens, {text, directories}).WithoutUnused(text);
}

}  // namespace cubelab::driver
