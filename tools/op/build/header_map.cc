#include "tools/op/build/header_map.h"

#include <algorithm>
#include <bit>
#include <boost/algorithm/string.hpp>
#include <set>

#include "tools/driver/cache/cached_file.h"
#include "tools/driver/pass_flags.h"
#include "tools/driver/system/files.h"
#include "tools/driver/toolchain.h"

namespace cubelab::op {
namespace {

namespace fs = std::filesystem;

using HeaderMap = std::map<std::string, std::string>;

/// Whatever conditions they stand under.
std::vector<std::string> IncludesOf(const fs::path& file)
{
    constexpr std::string_view WORD = "include";
    const std::string text = driver::ReadFile(file);
    std::vector<std::string> spelled;
    for (size_t at = text.find(WORD, 1); at != std::string::npos; at = text.find(WORD, at + 1)) {
        const size_t hash = text.find_last_not_of(" \t", at - 1);
        const size_t open = text.find_first_not_of(" \t", at + WORD.size());
        if (hash != std::string::npos && text[hash] == '#' && open != std::string::npos &&
            (text[open] == '"' || text[open] == '<')) {
            spelled.push_back(text.substr(open + 1, text.find_first_of("\">\n", open + 1) - open - 1));
        }
    }
    return spelled;
}

std::optional<fs::path> FindIn(const std::vector<std::string>& directories, const fs::path& spelled)
{
    for (const std::string& directory : directories) {
        if (std::error_code unreadable; is_regular_file(directory / spelled, unreadable)) {
            return canonical(directory / spelled);
        }
    }
    return std::nullopt;
}

/// The folders within CANN's include directory that repositories' builds add to the path.
std::vector<std::string> InnerDirectories()
{
    std::vector<std::string> directories;
    for (const char* folder :
         {"aclnn", "base", "exe_graph", "graph", "op_common", "op_common/op_host", "platform", "toolchain"}) {
        directories.push_back(driver::IncludeDirectory() + "/" + folder);
    }
    return directories;
}

/// Clang's format: a header, a hash table with linear probing, and the strings that its buckets point to.
std::string Serialize(const HeaderMap& map)
{
    constexpr uint32_t MAGIC = 'h' << 24 | 'm' << 16 | 'a' << 8 | 'p';
    constexpr uint32_t HEADER_WORDS = 6;
    constexpr uint32_t BUCKET_WORDS = 3;
    const auto entries = static_cast<uint32_t>(map.size());
    const uint32_t buckets = std::bit_ceil(2 * entries + 1);
    const uint32_t size = HEADER_WORDS + BUCKET_WORDS * buckets;
    std::vector<uint32_t> words = {MAGIC, 1, static_cast<uint32_t>(sizeof(uint32_t) * size), entries, buckets, 0};
    words.resize(size);
    std::string strings(1, '\0');  // an offset of 0 marks an empty bucket
    for (const auto& [spelled, path] : map) {
        uint32_t hash = 0;
        for (const char letter : boost::to_lower_copy(spelled, std::locale::classic())) {
            hash += letter * 13;
        }
        while (words[HEADER_WORDS + BUCKET_WORDS * (hash % buckets)] != 0) {
            ++hash;
        }
        uint32_t* bucket = &words[HEADER_WORDS + BUCKET_WORDS * (hash % buckets)];
        for (const std::string& text : {spelled, path, std::string()}) {
            *bucket++ = strings.size();
            strings += text + '\0';
        }
    }
    return std::string(reinterpret_cast<const char*>(words.data()), size * sizeof(uint32_t)) + strings;
}

struct Reach {
    std::vector<fs::path> files;
    HeaderMap map;
};

Reach FollowIncludes(const fs::path& source, const SourceTree& tree, const std::vector<std::string>& flags)
{
    const std::vector<std::string> own = driver::SystemIncludeDirectories();
    std::vector<std::string> searched = IncludeDirectories(flags);
    searched.insert(searched.begin(), "");
    HeaderMap map;
    std::vector<fs::path> files = {source};
    std::set<fs::path> seen = {source};
    for (size_t next = 0; next < files.size(); ++next) {
        const fs::path file = files[next];
        searched[0] = file.parent_path();
        for (const std::string& spelled : IncludesOf(file)) {
            std::optional<fs::path> header = FindIn(searched, spelled);
            if (!header && fs::path(spelled).has_extension() && !map.contains(spelled) && !FindIn(own, spelled)) {
                header = tree.FindHeader(spelled, file);
                if (const std::optional<fs::path> found = header ? header : FindIn(InnerDirectories(), spelled)) {
                    map.emplace(spelled, *found);
                }
            }
            if (header && seen.insert(*header).second) {
                files.push_back(*header);
            }
        }
    }
    return {files, map};
}

}  // namespace

std::vector<fs::path> FilesReached(const fs::path& source, const SourceTree& tree,
                                   const std::vector<std::string>& flags)
{
    return FollowIncludes(source, tree, flags).files;
}

std::vector<std::string> MapHeaders(const fs::path& source, const SourceTree& tree,
                                    const std::vector<std::string>& flags)
{
    const HeaderMap map = FollowIncludes(source, tree, flags).map;
    if (map.empty()) {
        return {};
    }
    return {"-idirafter", driver::StoreText(Serialize(map), ".hmap")};
}

std::vector<std::string> IncludeDirectories(const std::vector<std::string>& flags)
{
    std::vector<std::string> directories;
    for (size_t index = 0; index < flags.size(); ++index) {
        if (flags[index].starts_with("-I")) {
            directories.push_back(flags[index] == "-I" ? flags.at(++index) : flags[index].substr(2));
        }
    }
    return directories;
}

}  // namespace cubelab::op
