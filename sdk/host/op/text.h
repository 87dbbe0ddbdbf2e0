// The string of the operator framework. It holds no std::string, so that host code may be built with either of
// libstdc++'s two ABIs.
#pragma once

#include <cstring>
#include <functional>
#include <string_view>
#include <vector>

namespace ge {

class AscendString {
public:
    AscendString() = default;
    AscendString(const char* text) : AscendString(text, text == nullptr ? 0 : std::strlen(text)) {}
    AscendString(const char* text, size_t length) { bytes_.insert(bytes_.begin(), text, text + length); }

    const char* GetString() const { return bytes_.empty() ? "" : bytes_.data(); }
    size_t GetLength() const { return View().size(); }
    size_t Find(const AscendString& part) const { return View().find(part.View()); }
    size_t Hash() const { return std::hash<std::string_view>()(View()); }

    bool operator==(const AscendString& other) const { return View() == other.View(); }
    bool operator!=(const AscendString& other) const { return View() != other.View(); }
    bool operator<(const AscendString& other) const { return View() < other.View(); }
    bool operator>(const AscendString& other) const { return View() > other.View(); }
    bool operator<=(const AscendString& other) const { return View() <= other.View(); }
    bool operator>=(const AscendString& other) const { return View() >= other.View(); }

private:
    std::string_view View() const { return {GetString(), bytes_.empty() ? 0 : bytes_.size() - 1}; }

    std::vector<char> bytes_ = {'\0'};
};

}  // namespace ge

template <>
struct std::hash<ge::AscendString> {
    size_t operator()(const ge::AscendString& text) const { return text.Hash(); }
};
