// A source file as a baseline sees it: by what its lines say, whatever their numbers, spacing and comments.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace cubelab {

class SourceText {
public:
    /// Read once, and again when the file changes. A file that cannot be read has no lines.
    static std::shared_ptr<const SourceText> Of(const std::string& file);

    explicit SourceText(const std::filesystem::path& file);

    /// The root of the Git checkout that the file is in, and its path from there. Both are empty outside any.
    const std::filesystem::path& Checkout() const { return checkout_; }
    const std::string& PathInCheckout() const { return path_; }

    /// The line, and as many more as close its parentheses. Empty if there is no such line.
    std::string Statement(int line) const;
    /// Short hashes of the lines of code around it.
    std::string Context(int line) const;
    /// Whether a function of that name has the same statement on another line, whose surroundings fit `context` better.
    bool HasBetterPlace(int line, const std::string& function, const std::string& context) const;

private:
    struct Line {
        size_t indent;
        std::string code;
    };

    bool IsInFunction(int line, const std::string& function) const;

    std::vector<Line> lines_;
    std::filesystem::path checkout_;
    std::string path_;
};

/// Without spaces, and with every number the same.
std::string ShapeOf(std::string_view code);

}  // namespace cubelab
