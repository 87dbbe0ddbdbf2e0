#include "tools/driver/syntax/tokens.h"

#include <algorithm>

namespace cubelab::driver {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsLetter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
           static_cast<unsigned char>(c) >= 0x80;
}

// Each of these takes the text from a token's first character, and returns the token's length.

size_t LineLength(std::string_view text) { return std::min(text.find('\n'), text.size()); }

size_t QuotedLength(std::string_view text)
{
    size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
        end += text[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, text.size());
}

size_t RawStringLength(std::string_view text)
{
    const std::string closing = ")" + std::string(text.substr(1, text.find('(') - 1)) + '"';
    const size_t end = text.find(closing);
    return end == std::string_view::npos ? text.size() : end + closing.size();
}

size_t WordLength(std::string_view text)
{
    const size_t end = std::ranges::find_if_not(text, [](char c) { return IsLetter(c) || IsDigit(c); }) - text.begin();
    const std::string_view word = text.substr(0, end);
    const bool raw = text.substr(end).starts_with('"') &&
                     (word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R");
    return raw ? end + RawStringLength(text.substr(end)) : end;
}

size_t NumberLength(std::string_view text)
{
    const auto continues = [](char c) { return IsLetter(c) || IsDigit(c) || c == '.' || c == '\''; };
    return std::ranges::find_if_not(text, continues) - text.begin();
}

size_t TokenLength(std::string_view text)
{
    if (IsLetter(text[0])) {
        return WordLength(text);
    }
    if (IsDigit(text[0])) {
        return NumberLength(text);
    }
    if (text[0] == '"' || text[0] == '\'') {
        return QuotedLength(text);
    }
    if (text[0] == '#') {
        return LineLength(text);
    }
    for (const std::string_view mark : {"::", "...", "->", "<=>", "<<", "<=", ">=", "==", "!="}) {
        if (text[0] == mark[0] && text.starts_with(mark)) {
            return mark.size();
        }
    }
    return 1;
}

}  // namespace

Tokens::Tokens(std::string_view text) : text_(text)
{
    tokens_.reserve(text.size() / 4);
    while (!text.empty()) {
        if (static_cast<unsigned char>(text[0]) <= ' ') {
            text.remove_prefix(1);
            continue;
        }
        const std::string_view token = text.substr(0, TokenLength(text));
        if (token[0] != '#' || token.starts_with("#pragma")) {
            tokens_.push_back(token);
        }
        text.remove_prefix(token.size());
    }
    PairBrackets();
}

void Tokens::PairBrackets()
{
    partners_.assign(tokens_.size(), NOWHERE);
    std::vector<Index> open;
    for (Index at = 0; at < Size(); ++at) {
        const char c = tokens_[at][0];
        if (c == '(' || c == '[' || c == '{') {
            open.push_back(at);
        } else if (c == ')' || c == ']' || c == '}') {
            // A bracket left open by a typing error must not unpair the braces around it.
            while (c == '}' && !open.empty() && tokens_[open.back()] != "{") {
                open.pop_back();
            }
            const char opening = c == ')' ? '(' : c == ']' ? '[' : '{';
            if (!open.empty() && tokens_[open.back()][0] == opening) {
                partners_[at] = open.back();
                partners_[open.back()] = at;
                open.pop_back();
            }
        }
    }
}

bool Tokens::IsAny(Index at, std::initializer_list<std::string_view> spellings) const
{
    return std::ranges::find(spellings, (*this)[at]) != spellings.end();
}

bool Tokens::IsWord(Index at) const
{
    const std::string_view token = (*this)[at];
    return !token.empty() && IsLetter(token[0]) && token.back() != '"';
}

Index Tokens::AnglePartner(Index at) const
{
    const std::string_view first = (*this)[at];
    const Index step = first == "<" ? 1 : -1;
    for (int depth = 0; at >= 0 && at < Size() && tokens_[at] != ";"; at += step) {
        if (IsAny(at, {"<", ">"})) {
            depth += tokens_[at] == first ? 1 : -1;
            if (depth == 0) {
                return at;
            }
        } else if (partners_[at] != NOWHERE) {
            if ((partners_[at] - at) * step < 0) {
                break;
            }
            at = partners_[at];
        }
    }
    return NOWHERE;
}

std::string Tokens::Spell(Index begin, Index end) const
{
    std::string line;
    for (Index at = begin; at < end; ++at) {
        const bool adjacent = at == begin || tokens_[at - 1].end() == tokens_[at].begin();
        const auto edit = edits_.find(at);
        line += adjacent ? "" : " ";
        line += edit == edits_.end() ? std::string(tokens_[at])
                                     : edit->second.before + edit->second.spelling + edit->second.after;
    }
    return line;
}

Tokens::Edit& Tokens::EditAt(Index at)
{
    return edits_.try_emplace(at, Edit{"", std::string(tokens_[at]), ""}).first->second;
}

std::string_view Tokens::FileOf(Index at) const
{
    const size_t marker = text_.rfind("\n# ", tokens_[at].data() - text_.data());
    const size_t begin = text_.find('"', marker == std::string_view::npos ? 0 : marker) + 1;
    return text_.substr(begin, text_.find('"', begin) - begin);
}

void Tokens::InsertBefore(Index at, std::string_view text) { EditAt(at).before += text; }
void Tokens::InsertAfter(Index at, std::string_view text) { EditAt(at).after += text; }
void Tokens::Replace(Index at, std::string text) { EditAt(at).spelling = std::move(text); }

void Tokens::Erase(Index begin, Index end)
{
    for (Index at = begin; at < end; ++at) {
        std::string blank(tokens_[at]);
        std::ranges::replace_if(blank, [](char c) { return c != '\n'; }, ' ');
        edits_[at] = {"", std::move(blank), ""};
    }
}

void Tokens::Fail(Index at, std::string_view message)
{
    InsertBefore(at, R"( _Pragma("GCC error \")" + std::string(message) + R"(\"") )");
}

std::string Tokens::EditedText() const
{
    std::string edited;
    edited.reserve(text_.size() + text_.size() / 8);
    const char* copied = text_.begin();
    for (const auto& [at, edit] : edits_) {
        edited.append(copied, tokens_[at].begin()).append(edit.before).append(edit.spelling).append(edit.after);
        copied = tokens_[at].end();
    }
    return edited.append(copied, text_.end());
}

}  // namespace cubelab::driver
