#include "tools/driver/response_file.h"

#include <cctype>

#include "tools/driver/system/files.h"

namespace cubelab::driver {

std::vector<std::string> ReadResponseFile(const std::string& path)
{
    const std::string text = ReadFile(path);
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
            inWord = false;
            continue;
        }
        if (!inWord) {
            words.emplace_back();
            inWord = true;
        }
        if (c == '\\' && at + 1 < text.size()) {
            words.back() += text[++at];
        } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    return words;
}

}  // namespace cubelab::driver
