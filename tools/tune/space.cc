#include "tools/tune/space.h"

#include <set>
#include <stdexcept>

#include "tiling/gemm_tiling.h"

namespace cubelab::tune {
namespace {

namespace tiling = Blaze::Tiling;
using tiling::FullLoad;
using tiling::Padding;
using tiling::TileOrder;
using Config = Space::Config;

/// Adds a copy of `config`, for the caller to change.
Config& Copy(const Config& config, std::vector<Config>& changed) { return changed.emplace_back(config); }

int64_t TilesOf(const tiling::GemmProblem& problem, const Config& config)
{
    return problem.batch * DivideUp(problem.m, config.l1.m) * DivideUp(problem.n, config.l1.n);
}

}  // namespace

Space::Space(const gemm::Request& request)
    : request_(request),
      usual_(gemm::Choose(gemm::ProblemOf(request), *request.chip, request.fixed)),
      problem_(usual_.ForTiling()),
      hardware_(gemm::HardwareOf(*request.chip))
{
}

std::optional<gemm::Plan> Space::PlanOf(const Config& config) const
{
    try {
        return gemm::Choose(usual_.problem, *usual_.chip, config);
    } catch (const std::invalid_argument&) {
        return std::nullopt;
    }
}

bool Space::SetDepth(Config& config, int64_t depth) const
{
    const int64_t unit = Alignment(problem_).k;
    config.l1.k = IsOpen("l1") ? depth : config.l1.k;
    if (IsOpen("l0")) {
        const tiling::TileShape granule = Granule(problem_);
        const int64_t side = std::max(RoundUp(config.l1.m, granule.m), RoundUp(config.l1.n, granule.n));
        const int64_t most = std::min<int64_t>(hardware_.l0A * 8 / (config.pipeline.l0Buffers * side * problem_.a.bits),
                                               tiling::MAX_MMAD_SIDE) /
                             unit;
        // Equal steps, since a short last one leaves the cube waiting.
        const int64_t units = config.l1.k / unit;
        config.l0.k = most < 1 || units < 1 ? unit : DivideUp(units, DivideUp(units, most)) * unit;
    }
    return config.l1.k >= config.l0.k && config.l1.k % unit == 0 && Fits(problem_, config, hardware_);
}

std::vector<int64_t> Space::Depths() const
{
    const int64_t unit = Alignment(problem_).k;
    const int64_t whole = std::clamp<int64_t>(RoundUp(problem_.k, unit), unit, tiling::MAX_COPY_ROWS);
    std::set<int64_t> depths = {IsOpen("l1") ? whole : usual_.config.l1.k};
    for (int64_t depth = 2 * unit; depth < whole && IsOpen("l1"); depth *= 2) {
        depths.insert({depth, std::min(depth * 3 / 2, whole)});
    }
    return {depths.begin(), depths.end()};
}

/// Those that fill one, two or three rounds of the cores.
std::vector<uint32_t> Space::Splits(const Config& config) const
{
    std::set<uint32_t> splits = {config.schedule.splitK};
    const bool canSplit =
        IsOpen("split-k") && !config.schedule.streamK && usual_.problem.groupAxis == gemm::GroupAxis::None;
    for (int64_t rounds = 1; rounds <= 3 && canSplit; ++rounds) {
        const int64_t parts = rounds * config.cores / std::max<int64_t>(TilesOf(problem_, config), 1);
        splits.insert(std::max<int64_t>(std::min(parts, DivideUp(problem_.k, config.l1.k)), 1));
    }
    return {splits.begin(), splits.end()};
}

std::vector<std::pair<Padding, Padding>> Space::Paddings() const
{
    const auto choices = [&](const char* option, Padding fixed, tiling::Matrix matrix, int64_t inner) {
        const bool canHelp = !matrix.IsFractal() && matrix.Bytes(inner) % tiling::GM_BURST_BYTES != 0;
        return IsOpen(option) && canHelp ? std::vector{Padding::None, Padding::Rows} : std::vector{fixed};
    };
    std::vector<std::pair<Padding, Padding>> paddings;
    for (const Padding a :
         choices("pad-a", usual_.config.padA, problem_.a, problem_.a.IsTransposed() ? problem_.m : problem_.k)) {
        for (const Padding b :
             choices("pad-b", usual_.config.padB, problem_.b, problem_.b.IsTransposed() ? problem_.k : problem_.n)) {
            paddings.emplace_back(a, b);
        }
    }
    return paddings;
}

void Space::ForEachStart(const std::function<void(const Config&)>& visit) const
{
    Config config = usual_.config;
    if (IsOpen("policy")) {
        config.pipeline.preload = config.pipeline.shuffleK = config.pipeline.unitFlag = true;
    }
    const std::vector<int64_t> depths = Depths();
    const auto paddings = Paddings();
    const auto visitTile = [&] {
        bool fits = false;
        for (size_t index = 0; index < depths.size() && (SetDepth(config, depths[index]) || !HasOpenTiles()); ++index) {
            fits = Fits(problem_, config, hardware_);
            for (Config each = config; const uint32_t split : fits ? Splits(config) : std::vector<uint32_t>()) {
                for (const auto& padding : paddings) {
                    each.schedule.splitK = split;
                    std::tie(each.padA, each.padB) = padding;
                    visit(each);
                }
            }
        }
        return fits;
    };
    if (!HasOpenTiles()) {
        visitTile();
        return;
    }
    const tiling::TileShape unit = Alignment(problem_);
    const auto last = [](int64_t size, int64_t step) {
        return std::min<int64_t>(RoundUp(size, step), tiling::MAX_MMAD_SIDE);
    };
    for (config.l1.m = unit.m; config.l1.m <= last(problem_.m, unit.m); config.l1.m += unit.m) {
        for (config.l1.n = unit.n; config.l1.n <= last(problem_.n, unit.n); config.l1.n += unit.n) {
            if (config.l0 = config.l1; !visitTile()) {
                break;
            }
        }
    }
}

std::vector<Config> Space::Changed(const Config& config, int kind) const
{
    constexpr std::array<void (Space::*)(const Config&, std::vector<Config>&) const, KINDS_OF_CHANGE> CHANGES = {
        &Space::ChangeOrder,     &Space::ChangeDepths, &Space::ChangeBuffers, &Space::ChangePolicy,
        &Space::ChangeLastRound, &Space::ChangeSides,  &Space::ChangeCores,   &Space::ChangePadding};
    std::vector<Config> changed;
    (this->*CHANGES[kind])(config, changed);
    return changed;
}

void Space::ChangeOrder(const Config& config, std::vector<Config>& changed) const
{
    for (const uint32_t direction : {0, 1}) {
        const int64_t bands = direction == 0 ? DivideUp(problem_.m, config.l1.m) : DivideUp(problem_.n, config.l1.n);
        for (const uint32_t offset : {1, 2, 3, 4, 5, 8, 16}) {
            if (IsOpen("swizzle") && offset <= bands && TilesOf(problem_, config) > 1) {
                tiling::Schedule& schedule = Copy(config, changed).schedule;
                std::tie(schedule.swizzleOffset, schedule.swizzleDirection) = std::pair(offset, direction);
            }
        }
    }
    if (IsOpen("order")) {
        const bool hasRectangles = config.schedule.order == TileOrder::Rectangles;
        Copy(config, changed).schedule.order = hasRectangles ? TileOrder::Swizzle : TileOrder::Rectangles;
    }
}

void Space::ChangeDepths(const Config& config, std::vector<Config>& changed) const
{
    const int64_t depth = config.l1.k;
    for (const int64_t other :
         {depth / 4, depth / 2, depth * 2 / 3, depth * 3 / 4, depth * 4 / 3, depth * 3 / 2, depth * 2}) {
        if (Config trial = config; IsOpen("l1") && other < 2 * problem_.k && SetDepth(trial, other)) {
            changed.push_back(trial);
        }
    }
    if (IsOpen("l0") && config.l0.k % (2 * Alignment(problem_).k) == 0) {
        Copy(config, changed).l0.k /= 2;
    }
}

void Space::ChangeBuffers(const Config& config, std::vector<Config>& changed) const
{
    if (!IsOpen("buffers")) {
        return;
    }
    for (uint32_t buffers = 2; buffers <= tiling::MAX_BUFFERS; ++buffers) {
        for (const int64_t depth : {config.l1.k, config.l1.k / 2}) {
            Config other = config;
            other.pipeline.l1Buffers = buffers;
            if (SetDepth(other, depth)) {
                changed.push_back(other);
            }
        }
    }
    Copy(config, changed).pipeline.l0cBuffers = 3 - config.pipeline.l0cBuffers;
    Config& finer = Copy(config, changed);
    finer.pipeline.l0Buffers = config.pipeline.l0Buffers == 2 ? 4 : 2;
    SetDepth(finer, config.l1.k);
}

void Space::ChangePolicy(const Config& config, std::vector<Config>& changed) const
{
    if (!IsOpen("policy")) {
        return;
    }
    for (const auto flag : {&tiling::Pipeline::preload, &tiling::Pipeline::shuffleK, &tiling::Pipeline::unitFlag}) {
        Copy(config, changed).pipeline.*flag ^= true;
    }
    for (const FullLoad fullLoad : {FullLoad::None, FullLoad::A, FullLoad::B}) {
        Config& other = Copy(config, changed);
        other.pipeline.fullLoad = fullLoad;
        // It pays only where a core's tiles share the operand.
        if (IsOpen("swizzle") && fullLoad != FullLoad::None) {
            other.schedule.swizzleOffset = 1;
            other.schedule.swizzleDirection = fullLoad == FullLoad::A ? 0 : 1;
            Copy(Config(other), changed).schedule.order =
                IsOpen("order") ? TileOrder::Rectangles : config.schedule.order;
        }
    }
    const bool isAtomic = config.schedule.reduction == tiling::Reduction::Atomic;
    Copy(config, changed).schedule.reduction = isAtomic ? tiling::Reduction::Workspace : tiling::Reduction::Atomic;
}

void Space::ChangeLastRound(const Config& config, std::vector<Config>& changed) const
{
    const int64_t lastRound = TilesOf(problem_, config) % config.cores;
    for (const auto& pieces : {std::pair(1, 1), {2, 1}, {1, 2}, {2, 2}, {4, 1}, {1, 4}, {4, 4}}) {
        if (IsOpen("tail-split") && lastRound != 0 && 2 * lastRound <= config.cores) {
            tiling::Schedule& schedule = Copy(config, changed).schedule;
            std::tie(schedule.tailM, schedule.tailN) = pieces;
        }
    }
    if (IsOpen("policy") && IsOpen("split-k") && lastRound != 0) {
        tiling::Schedule& schedule = Copy(config, changed).schedule;
        schedule.streamK ^= true;
        schedule.splitK = 1;
    }
    for (const uint32_t split : {config.schedule.splitK - 1, config.schedule.splitK + 1}) {
        if (IsOpen("split-k") && split > 0) {
            Copy(config, changed).schedule.splitK = split;
        }
    }
}

void Space::ChangeSides(const Config& config, std::vector<Config>& changed) const
{
    const tiling::TileShape unit = Alignment(problem_);
    for (const auto& [down, across] : {std::pair(-1, 0), {1, 0}, {0, -1}, {0, 1}, {-1, 1}, {1, -1}}) {
        Config other = config;
        other.l0.m = other.l1.m += down * unit.m;
        other.l0.n = other.l1.n += across * unit.n;
        if (HasOpenTiles() && other.l1.m > 0 && other.l1.n > 0 && other.l1.m < problem_.m + unit.m &&
            other.l1.n < problem_.n + unit.n && SetDepth(other, config.l1.k)) {
            changed.push_back(other);
        }
    }
}

/// Fewer cores that need no more rounds take less from each other.
void Space::ChangeCores(const Config& config, std::vector<Config>& changed) const
{
    const int64_t tiles = std::max<int64_t>(TilesOf(problem_, config) * config.schedule.splitK, 1);
    if (IsOpen("cores")) {
        Copy(config, changed).cores = DivideUp(tiles, DivideUp(tiles, hardware_.cores));
        Copy(config, changed).cores = hardware_.cores;
    }
}

void Space::ChangePadding(const Config& config, std::vector<Config>& changed) const
{
    for (const auto& padding : Paddings()) {
        Config& other = Copy(config, changed);
        std::tie(other.padA, other.padB) = padding;
    }
    for (const auto& [option, field] : {std::pair("pad-a", &Config::padA), {"pad-b", &Config::padB}}) {
        if (IsOpen(option) && config.*field == Padding::Rows) {
            Copy(config, changed).*field = Padding::Tiles;
        }
    }
}

}  // namespace cubelab::tune
