#include "tools/driver/excerpt.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>

#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {
namespace {

struct Location {
    std::string file;
    size_t line = 0;
    size_t column = 0;
};

std::optional<Location> ParseLocation(const std::string& headline)
{
    for (size_t colon = headline.find(':'); colon != std::string::npos; colon = headline.find(':', colon + 1)) {
        Location location{headline.substr(0, colon)};
        const char* end = headline.data() + headline.size();
        const char* next = std::from_chars(headline.data() + colon + 1, end, location.line).ptr;
        if (location.line != 0 && *next == ':' && std::from_chars(next + 1, end, location.column).ec == std::errc()) {
            return location;
        }
    }
    return std::nullopt;
}

/// Empty if the file has no such line.
std::string ReadLine(const Location& location)
{
    std::ifstream file(location.file);
    std::string text;
    for (size_t line = 0; line < location.line; ++line) {
        if (!std::getline(file, text)) {
            return "";
        }
    }
    return text.substr(0, text.find('\r'));
}

/// Whether the compiled line is the original but for what was blanked out, so that its marks still fit.
bool SameColumns(const std::string& compiled, const std::string& original)
{
    return compiled.size() <= original.size() &&
           std::equal(compiled.begin(), compiled.end(), original.begin(),
                      [](char now, char before) { return before != '\t' && (now == ' ' || now == before); });
}

/// Where the token at this offset of the compiled line is in the original, if both have it equally often.
std::optional<size_t> OriginalOffset(const std::string& compiled, size_t offset, const std::string& original)
{
    const auto occurrences = [](const std::string& line, std::string_view spelling) {
        const Tokens tokens(line);
        std::vector<size_t> offsets;
        for (Index at = 0; at < tokens.Size(); ++at) {
            if (tokens[at] == spelling) {
                offsets.push_back(tokens[at].data() - line.data());
            }
        }
        return offsets;
    };
    const std::string_view token = Tokens(std::string_view(compiled).substr(std::min(offset, compiled.size())))[0];
    const std::vector<size_t> now = occurrences(compiled, token);
    const std::vector<size_t> before = occurrences(original, token);
    const auto found = std::ranges::find(now, offset);
    return found != now.end() && now.size() == before.size() ? std::optional(before[found - now.begin()])
                                                             : std::nullopt;
}

std::string CaretAfter(std::string_view text)
{
    std::string blanks;
    for (const unsigned char c : text) {
        // In UTF-8, only a character's first byte takes room, and the long ones (Chinese) are twice as wide.
        blanks += c == '\t' ? "\t" : c >= 0xE0 ? "  " : (c & 0xC0) == 0x80 ? "" : " ";
    }
    return blanks + "^";
}

}  // namespace

std::string WithoutColour(std::string line)
{
    for (size_t at = line.find('\033'); at != std::string::npos; at = line.find('\033', at)) {
        line.erase(at, line.find('m', at) - at + 1);
    }
    return line;
}

void QuoteOriginalSource(std::vector<std::string>& message)
{
    const std::optional<Location> location = ParseLocation(WithoutColour(message[0]));
    if (!location) {
        return;
    }
    const std::string label = std::to_string(location->line) + " | ";
    // Clang numbers a note's excerpt by the argument that the note is about, though that may be in another file.
    if (const std::string only = message.size() == 3 ? WithoutColour(message[1]) : "";
        only.find(" | ") != std::string::npos && only.find(" | ") > only.find_first_of("0123456789")) {
        const size_t width = std::max(only.find(" | ") + 3, label.size());
        message[1] = std::string(width - label.size(), ' ') + label + only.substr(only.find(" | ") + 3);
    }
    const auto quoted = std::ranges::find_if(message, [&](const std::string& line) {
        const std::string plain = WithoutColour(line);
        return plain.find(label) != std::string::npos && plain.find(label) == plain.find_first_not_of(' ');
    });
    const std::string original = ReadLine(*location);
    if (quoted == message.end() || original.empty()) {
        return;
    }
    const std::string plain = WithoutColour(*quoted);
    const std::string margin = plain.substr(0, plain.find(label) + label.size());
    const std::string compiled = plain.substr(margin.size());
    const auto isRewritten = [](const std::string& line) {
        return line.find("cubelab") != std::string::npos || line.find("_Pragma(") != std::string::npos;
    };
    if (SameColumns(compiled, original) && std::ranges::none_of(message.begin() + 1, message.end(), isRewritten)) {
        *quoted = margin + original;
    } else if (const std::optional<size_t> offset = OriginalOffset(compiled, location->column - 1, original)) {
        const auto spell = [&](size_t column) {
            return ":" + std::to_string(location->line) + ":" + std::to_string(column);
        };
        if (const size_t at = message[0].find(spell(location->column)); at != std::string::npos) {
            message[0].replace(at, spell(location->column).size(), spell(*offset + 1));
        }
        message = {message[0], margin + original,
                   std::string(margin.size() - 2, ' ') + "| " + CaretAfter(original.substr(0, *offset))};
    } else if (isRewritten(compiled)) {
        message = {message[0], margin + original};
    }
    // Otherwise the place is inside a macro, and its expansion says more than the original would.
}

}  // namespace cubelab::driver
