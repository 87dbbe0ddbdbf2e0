#include "tools/tune/search.h"

#include <atomic>
#include <map>
#include <set>

#include "tools/data/parallel.h"
#include "tools/tune/estimate.h"
#include "tools/tune/space.h"

namespace cubelab::tune {
namespace {

using Config = Space::Config;

// The search is as long as it takes to time so many instructions, but the first climb is always finished.
constexpr double INSTRUCTION_BUDGET = 24e6;
constexpr double INSTRUCTIONS_PER_LAUNCH = 40e3;  // what starting one costs, in the same terms
constexpr double SHARE_OF_STARTS = 0.35;
constexpr size_t LEAST_STARTS = 6;
constexpr size_t MOST_LISTED = 8;
/// Less than this is no reason to prefer a configuration.
constexpr double LEAST_GAIN = 0.0005;

class Search {
public:
    Search(const gemm::Request& request, const std::function<void(double)>& progress)
        : request_(request), space_(request), progress_(progress)
    {
    }

    Tuning Run()
    {
        Tuning tuning = {{space_.Usual(), Predict(Rehearse(space_.Usual()), request_.l2)}};
        timed_.emplace(gemm::Describe(tuning.usual.plan.config), tuning.usual);
        const std::vector<Config> starts = BestByFormula(tuning.estimated);
        for (size_t next = 0; next < starts.size() && (next < LEAST_STARTS || Spent() < SHARE_OF_STARTS); next += 2) {
            Fastest(std::span(starts).subspan(next, std::min<size_t>(2, starts.size() - next)));
        }
        for (const Forecast& start : Ranked()) {
            if (Climb(start); Spent() >= 1) {
                break;
            }
        }
        tuning.best = Ranked();
        tuning.best.resize(std::min(tuning.best.size(), MOST_LISTED));
        tuning.timed = std::ranges::count_if(timed_, [](const auto& entry) { return entry.second.has_value(); });
        return tuning;
    }

private:
    /// Configurations that cut the problem alike differ only in what a climb changes anyway.
    using Cut = std::tuple<uint32_t, uint32_t, uint32_t, Blaze::Tiling::Padding, Blaze::Tiling::Padding>;

    static Cut CutOf(const Config& config)
    {
        return {config.l1.m, config.l1.n, config.schedule.splitK, config.padA, config.padB};
    }

    double Spent() const { return static_cast<double>(instructions_) / INSTRUCTION_BUDGET; }

    std::vector<Config> BestByFormula(int64_t& estimated) const
    {
        const Estimator estimator(space_.Usual(), request_.l2);
        std::map<Cut, std::pair<double, Config>> byCut;
        space_.ForEachStart([&](const Config& config) {
            ++estimated;
            const double microseconds = estimator.Microseconds(config);
            auto& best = byCut.try_emplace(CutOf(config), microseconds, config).first->second;
            best = microseconds < best.first ? std::pair(microseconds, config) : best;
        });
        std::multimap<double, Config> byTime;
        std::ranges::for_each(byCut, [&](const auto& entry) { byTime.insert(entry.second); });
        std::vector<Config> configs;
        std::ranges::for_each(byTime, [&](const auto& entry) { configs.push_back(entry.second); });
        return configs;
    }

    /// Null if none of them can run.
    const Forecast* Fastest(std::span<const Config> configs)
    {
        std::vector<const std::optional<Forecast>*> all;
        std::vector<std::pair<gemm::Plan, std::optional<Forecast>*>> fresh;
        for (const Config& config : configs) {
            const auto [entry, isNew] = timed_.try_emplace(gemm::Describe(config));
            all.push_back(&entry->second);
            if (const std::optional<gemm::Plan> plan = isNew ? space_.PlanOf(config) : std::nullopt) {
                fresh.emplace_back(*plan, &entry->second);
            }
        }
        data::ParallelFor(std::ssize(fresh), 1,
                          [&](int64_t index, int64_t /*end*/) { *fresh[index].second = Time(fresh[index].first); });
        if (progress_) {
            progress_(std::min(Spent(), 0.99));
        }
        const Forecast* fastest = nullptr;
        for (const std::optional<Forecast>* each : all) {
            fastest = *each && (fastest == nullptr || IsFaster(**each, *fastest)) ? &**each : fastest;
        }
        return fastest;
    }

    std::optional<Forecast> Time(const gemm::Plan& plan)
    {
        instructions_ += static_cast<int64_t>(INSTRUCTIONS_PER_LAUNCH);
        try {
            const timing::Trace trace = Rehearse(plan);
            std::ranges::for_each(trace.cores, [&](const auto& core) { instructions_ += std::ssize(core.program); });
            return Forecast{plan, Predict(trace, request_.l2)};
        } catch (const std::invalid_argument&) {
            return std::nullopt;  // its workspace does not fit, or it is too long to time
        }
    }

    static bool IsFaster(const Forecast& first, const Forecast& second)
    {
        return first.prediction.microseconds < (1 - LEAST_GAIN) * second.prediction.microseconds;
    }

    void Climb(Forecast here)
    {
        const int leastKinds = std::exchange(hasClimbed_, true) ? 0 : Space::KINDS_OF_CHANGE;
        for (int kind = 0, fruitless = 0; fruitless < Space::KINDS_OF_CHANGE && (kind < leastKinds || Spent() < 1);
             ++kind) {
            const Forecast* next = Fastest(space_.Changed(here.plan.config, kind % Space::KINDS_OF_CHANGE));
            const bool gains = next != nullptr && IsFaster(*next, here);
            here = gains ? *next : here;
            fruitless = gains ? 0 : fruitless + 1;
        }
    }

    /// The fastest of each cut, the fastest first.
    std::vector<Forecast> Ranked() const
    {
        std::multimap<double, const Forecast*> byTime;
        for (const auto& [name, forecast] : timed_) {
            if (forecast) {
                // Of equals, the one with fewer options.
                byTime.emplace(forecast->prediction.microseconds * (1 + 1e-9 * std::ssize(name)), &*forecast);
            }
        }
        std::set<Cut> seen;
        std::vector<Forecast> ranked;
        for (const auto& [microseconds, forecast] : byTime) {
            if (seen.insert(CutOf(forecast->plan.config)).second) {
                ranked.push_back(*forecast);
            }
        }
        return ranked;
    }

    const gemm::Request& request_;
    const Space space_;
    const std::function<void(double)>& progress_;
    std::map<std::string, std::optional<Forecast>> timed_;  // by their options
    std::atomic<int64_t> instructions_ = 0;
    bool hasClimbed_ = false;
};

}  // namespace

Tuning Tune(const gemm::Request& request, const std::function<void(double)>& progress)
{
    return Search(request, progress).Run();
}

}  // namespace cubelab::tune
