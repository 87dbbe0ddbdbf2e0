// Preprocessed C++ as tokens that can be edited in place. Line markers and line breaks are never touched, so the
// compiler's diagnostics and line tables still point into the user's files.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cubelab::driver {

/// A token's position. Searches return NOWHERE when they fail.
using Index = std::ptrdiff_t;
inline constexpr Index NOWHERE = -1;

/// A literal or a #pragma line is one token. `>` is always a token of its own, since it may close a template.
class Tokens {
public:
    /// The text must outlive this object.
    explicit Tokens(std::string_view text);

    Index Size() const { return static_cast<Index>(tokens_.size()); }
    /// Empty beyond either end.
    std::string_view operator[](Index at) const { return at >= 0 && at < Size() ? tokens_[at] : std::string_view(); }
    bool IsAny(Index at, std::initializer_list<std::string_view> spellings) const;
    /// True for a name or a keyword.
    bool IsWord(Index at) const;

    /// The other half of a (), [] or {} pair, or NOWHERE.
    Index Partner(Index at) const { return at >= 0 && at < Size() ? partners_[at] : NOWHERE; }
    /// The next token, or the one after the brackets that open here.
    Index After(Index at) const { return (Partner(at) > at ? Partner(at) : at) + 1; }
    /// The other half of a template's <> pair, or NOWHERE.
    Index AnglePartner(Index at) const;
    /// The tokens of [begin, end) on one line.
    std::string Spell(Index begin, Index end) const;

    /// The file that the nearest line marker above names.
    std::string_view FileOf(Index at) const;

    void InsertBefore(Index at, std::string_view text);
    void InsertAfter(Index at, std::string_view text);
    void Replace(Index at, std::string text);
    /// Overwrites [begin, end) with spaces, which keeps the columns of what follows.
    void Erase(Index begin, Index end);
    /// Makes the compiler report an error at this token.
    void Fail(Index at, std::string_view message);

    std::string EditedText() const;

private:
    struct Edit {
        std::string before;
        std::string spelling;
        std::string after;
    };

    Edit& EditAt(Index at);
    void PairBrackets();

    std::string_view text_;
    std::vector<std::string_view> tokens_;
    std::vector<Index> partners_;
    std::map<Index, Edit> edits_;
};

}  // namespace cubelab::driver
