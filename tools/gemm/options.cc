#include <fmt/ranges.h>

#include <algorithm>

#include "tools/data/refuse.h"
#include "tools/gemm/request.h"

namespace cubelab::gemm {
namespace {

using namespace Blaze::Tiling;
using data::Refuse;
using Text = std::string_view;

constexpr int64_t LARGEST_SETTING = 1 << 24;
constexpr Text ORDER_NAMES[] = {"swizzle", "serpentine", "sliding-window", "rectangles"};
constexpr Text PADDING_NAMES[] = {"none", "rows", "tiles"};
constexpr Text BROADCAST_NAMES[] = {"none", "a", "b"};

struct Policy {
    Text name;
    void (*set)(GemmConfig& config);
    bool (*isSet)(const GemmConfig& config);
};

#define CUBELAB_POLICY(name, field, value)                                   \
    Policy                                                                   \
    {                                                                        \
        name, [](GemmConfig& config) { config.field = value; },              \
            [](const GemmConfig& config) { return config.field == (value); } \
    }

constexpr Policy POLICIES[] = {
    {"pingpong", [](GemmConfig&) {}, [](const GemmConfig& config) { return !config.pipeline.preload; }},
    CUBELAB_POLICY("preload", pipeline.preload, true),
    CUBELAB_POLICY("shuffle-k", pipeline.shuffleK, true),
    CUBELAB_POLICY("unit-flag", pipeline.unitFlag, true),
    CUBELAB_POLICY("full-load-a", pipeline.fullLoad, FullLoad::A),
    CUBELAB_POLICY("full-load-b", pipeline.fullLoad, FullLoad::B),
    CUBELAB_POLICY("stream-k", schedule.streamK, true),
    CUBELAB_POLICY("atomic", schedule.reduction, Reduction::Atomic),
};

/// In any letter case, and with _ for -.
template <class Enum>
Enum Choice(Text text, std::span<const Text> names)
{
    std::string word = data::LowerCase(text);
    std::ranges::replace(word, '_', '-');
    const auto found = std::ranges::find(names, word);
    if (found == names.end()) {
        Refuse("'{}' is not one of {}", text, fmt::join(names, ", "));
    }
    return static_cast<Enum>(found - names.begin());
}

template <class Enum>
std::vector<Enum> Choices(Text text, std::span<const Text> names)
{
    std::vector<Enum> chosen;
    for (size_t first = 0, end = 0; first <= text.size(); first = end + 1) {
        end = std::min(text.find(',', first), text.size());
        chosen.push_back(Choice<Enum>(text.substr(first, end - first), names));
    }
    return chosen;
}

/// Sets each of `fields` to one of the numbers in `text`. A 0 would mean that the field is left to be chosen.
void SetNumbers(Text text, Text example, std::initializer_list<uint32_t*> fields, size_t positive = SIZE_MAX)
{
    const std::vector<int64_t> numbers = data::ParseSizes(text, "xX,");
    if (numbers.size() != fields.size()) {
        Refuse("'{}' is not of the form {}", text, example);
    }
    for (size_t i = 0; i < numbers.size(); ++i) {
        if (const int least = i < positive ? 1 : 0; numbers[i] < least || numbers[i] > LARGEST_SETTING) {
            Refuse("{} is not from {} to {}", numbers[i], least, LARGEST_SETTING);
        }
        *fields.begin()[i] = numbers[i];
    }
}

void SetTile(Text text, TileShape& tile) { SetNumbers(text, "128x256x64", {&tile.m, &tile.n, &tile.k}); }

void SetPolicies(Request& request, Text text)
{
    std::vector<Text> names;
    std::ranges::transform(POLICIES, std::back_inserter(names), &Policy::name);
    const std::vector<int> chosen = Choices<int>(text, names);
    for (const int policy : chosen) {
        POLICIES[policy].set(request.fixed);
    }
    for (const int policy : chosen) {
        if (!POLICIES[policy].isSet(request.fixed)) {
            Refuse("{} contradicts the rest of '{}'", POLICIES[policy].name, text);
        }
    }
}

template <GroupAxis AXIS>
void SetGroups(Request& request, Text text)
{
    Problem& problem = request.problem;
    if (problem.groupAxis != GroupAxis::None && problem.groupAxis != AXIS) {
        Refuse("groups divide either M or K");
    }
    problem.groupAxis = AXIS;
    problem.groupSizes = data::ParseSizes(text, ",");
    if (problem.groupSizes.empty()) {
        Refuse("'{}' is not a list of sizes such as 100,0,28", text);
    }
}

template <data::Layout Problem::* LAYOUT>
void SetLayout(Request& request, Text text)
{
    request.problem.*LAYOUT = data::FindLayout(text);
}

template <Input INPUT>
void SetFile(Request& request, Text text)
{
    if (text.empty()) {
        Refuse("the name of the file is empty");
    }
    request.files[INPUT] = text;
}

// clang-format off
constexpr Option OPTIONS[] = {
    {Topic::Problem, "chip", "NAME", "A chip, a family or an architecture; see 'cubelab chips'",
     [](Request& r, Text text) { r.chip = &FindChip(text); }},
    {Topic::Problem, "dtype", "TYPE", "Of A and B: fp16 (the default), bf16, fp32, hf32, int8, int4, fp8_e4m3, ...",
     [](Request& r, Text text) { r.typeA = data::FindElementType(text); }},
    {Topic::Problem, "dtype-b", "TYPE", "Of B, if it differs: the other fp8, int4 with int8, mxfp4 with mxfp8",
     [](Request& r, Text text) { r.typeB = data::FindElementType(text); }},
    {Topic::Problem, "out-dtype", "TYPE", "Of C",
     [](Request& r, Text text) { r.typeC = data::FindElementType(text).stored; }},
    {Topic::Problem, "layout-a", "NAME", "nd (the default), dn, nz (CATLASS's zN) or zn (its nZ)", SetLayout<&Problem::layoutA>},
    {Topic::Problem, "layout-b", "NAME", "Likewise", SetLayout<&Problem::layoutB>},
    {Topic::Problem, "layout-c", "NAME", "nd or nz", SetLayout<&Problem::layoutC>},
    {Topic::Problem, "batch", "N", "So many products",
     [](Request& r, Text text) { r.problem.batch = data::ParseCount(text); }},
    {Topic::Problem, "broadcast", "a|b", "The operand that they all share",
     [](Request& r, Text text) { r.problem.broadcast = Choice<Broadcast>(text, BROADCAST_NAMES); }},
    {Topic::Problem, "groups-m", "N,N...", "Groups of rows, each with its own B", SetGroups<GroupAxis::M>},
    {Topic::Problem, "groups-k", "N,N...", "Groups along K, each with its own C", SetGroups<GroupAxis::K>},
    {Topic::Problem, "bias", "", "The cube adds a value to each column",
     [](Request& r, Text) { r.problem.bias = true; }},
    {Topic::Problem, "dequant", "KIND", "Scale C per tensor, per channel, or per token and channel",
     [](Request& r, Text text) { r.problem.dequant = Choice<Dequant>(text, DEQUANT_NAMES); }},
    {Topic::Problem, "epilogue", "STEP,...", "On the vector cores, in order: bias, add, relu, gelu, silu",
     [](Request& r, Text text) { r.problem.epilogue = Choices<EpilogueStep>(text, STEP_NAMES); }},

    {Topic::Configuration, "cores", "N", "Cube cores to use",
     [](Request& r, Text text) { SetNumbers(text, "20", {&r.fixed.cores}); }},
    {Topic::Configuration, "l1", "MxNxK", "The L1 tile", [](Request& r, Text text) { SetTile(text, r.fixed.l1); }},
    {Topic::Configuration, "l0", "MxNxK", "The L0 tile", [](Request& r, Text text) { SetTile(text, r.fixed.l0); }},
    {Topic::Configuration, "swizzle", "OFFSET,DIRECTION", "Bands of so many rows (0) or columns (1) of tiles",
     [](Request& r, Text text) {
         SetNumbers(text, "3,0", {&r.fixed.schedule.swizzleOffset, &r.fixed.schedule.swizzleDirection}, 1);
     }},
    {Topic::Configuration, "policy", "NAME,...",
     "pingpong, preload, shuffle-k, unit-flag, full-load-a, full-load-b, stream-k, atomic", SetPolicies},
    {Topic::Configuration, "split-k", "N", "Cut K into so many parts",
     [](Request& r, Text text) { SetNumbers(text, "4", {&r.fixed.schedule.splitK}); }},
    {Topic::Configuration, "buffers", "L1,L0,L0C", "How many of each; 2,2,1 by default",
     [](Request& r, Text text) {
         Pipeline& pipeline = r.fixed.pipeline;
         SetNumbers(text, "2,2,1", {&pipeline.l1Buffers, &pipeline.l0Buffers, &pipeline.l0cBuffers});
     }},
    {Topic::Configuration, "order", "NAME", "Of the tiles: swizzle, serpentine, sliding-window, rectangles",
     [](Request& r, Text text) { r.fixed.schedule.order = Choice<TileOrder>(text, ORDER_NAMES); }},
    {Topic::Configuration, "l2-block", "RxC", "Finish blocks of so many tiles in turn; 0 is the whole axis",
     [](Request& r, Text text) { SetNumbers(text, "8x4", {&r.fixed.schedule.l2Rows, &r.fixed.schedule.l2Columns}, 0); }},
    {Topic::Configuration, "tail-split", "MxN", "Cut the last round's tiles into up to so many pieces",
     [](Request& r, Text text) { SetNumbers(text, "2x2", {&r.fixed.schedule.tailM, &r.fixed.schedule.tailN}); }},
    {Topic::Configuration, "pad-a", "rows|tiles", "Copy A to an aligned form first",
     [](Request& r, Text text) { r.fixed.padA = Choice<Padding>(text, PADDING_NAMES); }},
    {Topic::Configuration, "pad-b", "rows|tiles", "Likewise",
     [](Request& r, Text text) { r.fixed.padB = Choice<Padding>(text, PADDING_NAMES); }},
    {Topic::Configuration, "l2", "cold|warm", "For the prediction: L2 is empty (the default), or as the same launch left it",
     [](Request& r, Text text) { r.l2 = timing::FindL2State(text); }},

    {Topic::Data, "a", "FILE", "Your own A: .npy holds the logical matrix, .bin the device bytes", SetFile<Input::A>},
    {Topic::Data, "b", "FILE", "Likewise", SetFile<Input::B>},
    {Topic::Data, "bias-file", "FILE", "", SetFile<Input::Bias>},
    {Topic::Data, "scale-a", "FILE", "MX exponents, or the scales of the rows", SetFile<Input::ScaleA>},
    {Topic::Data, "scale-b", "FILE", "MX exponents, or the other scales", SetFile<Input::ScaleB>},
    {Topic::Data, "addend", "FILE", "For --epilogue add", SetFile<Input::Addend>},
    {Topic::Data, "bits", "", "Integers in the files of A and B are the bits of their type, not values",
     [](Request& r, Text) { r.reading = data::Reading::Bits; }},
    {Topic::Data, "seed", "N", "Of the random inputs", [](Request& r, Text text) { r.seed = data::ParseCount(text); }},
};
// clang-format on

}  // namespace

std::span<const Option> Options() { return OPTIONS; }

void SetOption(Request& request, std::string_view name, std::string_view text)
{
    const Option* option = std::ranges::find(OPTIONS, name, &Option::name);
    if (option == std::end(OPTIONS)) {
        Refuse("there is no option '{}'", name);
    }
    option->apply(request, text);
    request.given.emplace(name);
}

std::vector<std::pair<std::string, std::string>> OptionsFor(const GemmConfig& config)
{
    std::vector<Text> policies;
    for (const Policy& policy : POLICIES) {
        if (policy.isSet(config)) {
            policies.push_back(policy.name);
        }
    }
    const Pipeline& pipeline = config.pipeline;
    const Schedule& schedule = config.schedule;
    return {{"cores", std::to_string(config.cores)},
            {"l1", ToString(config.l1)},
            {"l0", ToString(config.l0)},
            {"swizzle", fmt::format("{},{}", schedule.swizzleOffset, schedule.swizzleDirection)},
            {"policy", fmt::format("{}", fmt::join(policies, ","))},
            {"split-k", std::to_string(schedule.splitK)},
            {"buffers", fmt::format("{},{},{}", pipeline.l1Buffers, pipeline.l0Buffers, pipeline.l0cBuffers)},
            {"order", std::string(ORDER_NAMES[static_cast<int>(schedule.order)])},
            {"l2-block", fmt::format("{}x{}", schedule.l2Rows, schedule.l2Columns)},
            {"tail-split", fmt::format("{}x{}", schedule.tailM, schedule.tailN)},
            {"pad-a", std::string(PADDING_NAMES[static_cast<int>(config.padA)])},
            {"pad-b", std::string(PADDING_NAMES[static_cast<int>(config.padB)])}};
}

std::string Describe(const GemmConfig& config)
{
    const auto usual = OptionsFor({});
    std::string text;
    for (const auto& option : OptionsFor(config)) {
        if (option.first == "swizzle" || option.first == "policy" || std::ranges::count(usual, option) == 0) {
            text += fmt::format("{}--{} {}", text.empty() ? "" : " ", option.first, option.second);
        }
    }
    return text;
}

}  // namespace cubelab::gemm
