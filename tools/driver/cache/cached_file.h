// Making a file once, and finding it again for as long as nothing that went into it has changed.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "tools/driver/cache/held_file.h"
#include "tools/driver/passes.h"

namespace cubelab::driver {

struct Recipe {
    std::vector<std::string> words;               // all that affects the file, but for the files that are read
    std::vector<std::string> includeDirectories;  // where a new file could hide one of those
    void (HeldFile::*keep)() = &HeldFile::KeepUntilExit;
};

struct CachedFile {
    std::string path;         // empty if it does not compile; otherwise there until this process ends
    std::string diagnostics;  // of the compile, however long ago that was
    bool built = false;       // just now
    std::set<std::string> inputs;
};

/// `make` writes the file at `output`.
CachedFile FindOrMake(const Recipe& recipe, const std::function<Outcome(const std::string& output)>& make);

/// The path of a file with that text, which is named after it and is there until this process ends.
std::string StoreText(const std::string& text, const std::string& extension);

}  // namespace cubelab::driver
