// Damaged files are read or refused. Anything else, such as a crash or another exception, fails.
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "tools/data/npy.h"
#include "tools/data/repack.h"
#include "tools/data/safetensors.h"

namespace cubelab::data {
namespace {

std::string Damaged(std::string bytes, size_t headerBytes, std::mt19937& random)
{
    const std::string_view tokens[] = {"0",  "9",  "-", ",", "(",  ")",  "[",    "]",    "{",          "}", "'",
                                       "\"", "\\", ":", ">", "V1", "F4", "True", "1e99", "4294967296", " ", "\xff"};
    for (int edits = 1 + random() % 2; edits > 0; --edits) {
        const std::string_view token = tokens[random() % std::size(tokens)];
        bytes.replace(random() % headerBytes, random() % 8 == 0 ? random() % 4 : token.size(), token);
    }
    return random() % 16 == 0 ? bytes.substr(0, random() % bytes.size()) : bytes;
}

void Fuzz(const std::string& extension, const std::string& header, int64_t dataBytes,
          std::vector<Repacked> (*repack)(const RepackRequest&))
{
    const std::string stem = testing::TempDir() + "fuzz" + std::to_string(getpid());
    const RepackRequest request = {stem + extension, stem + "_out" + extension};
    std::mt19937 random(1);
    int read = 0;
    int refused = 0;
    for (int round = 0; round < 2000; ++round) {
        std::filesystem::remove(request.input);
        std::ofstream(request.input) << Damaged(header + std::string(dataBytes, '\1'), header.size(), random);
        try {
            repack(request);
            read += std::filesystem::remove(request.output) ? 1 : 0;
        } catch (const std::invalid_argument&) {
            refused += std::filesystem::exists(request.output) ? 0 : 1;
        }
    }
    std::filesystem::remove(request.input);
    EXPECT_GT(read, 0);
    EXPECT_EQ(read + refused, 2000);
}

TEST(ParserFuzz, Npy) { Fuzz(".npy", FormatNpyHeader(DType::Fp16, {2, 30, 50}), 6000, PackFile); }

TEST(ParserFuzz, Checkpoint)
{
    const CheckpointHeader header = {{{"format", "pt"}}, {{"w", "F16", {20, 30}, 1200}, {"b", "I8", {30}, 30}}};
    Fuzz(".safetensors", FormatCheckpointHeader(header), 1230, PackFile);
}

TEST(ParserFuzz, RecordOfPacking)
{
    const CheckpointHeader header = {{{"cubelab.packed", R"({"w":{"c0":16,"layout":"nz","shape":[20,30]}})"}},
                                     {{"w", "F16", {2, 2, 16, 16}, 2048}}};
    Fuzz(".safetensors", FormatCheckpointHeader(header), 2048, UnpackFile);
}

}  // namespace
}  // namespace cubelab::data
