// A scheduler hands one cube core its work, piece by piece. To write one, give it what these have: Params, GROUP_AXIS,
// the constructor and Next.
#pragma once

#include "blaze/gemm/launch.h"

namespace Blaze::Gemm::Block {

/// Follows the configuration's Schedule.
class BlockSchedulerTunable {
public:
    struct Params {};
    static constexpr GroupAxis GROUP_AXIS = GroupAxis::None;

    __aicore__ inline BlockSchedulerTunable(const Tiling::GemmProblem& problem, const Tiling::GemmConfig& config,
                                            const Params& /*params*/, int64_t core)
        : division_(problem, config.l1, config.schedule, config.cores), core_(core)
    {
    }

    /// False when the core has finished.
    __aicore__ inline bool Next(Tiling::Work& work)
    {
        while (division_.At(core_, turn_++, work)) {
            if (work.m != 0 && work.n != 0) {
                return true;
            }
        }
        return false;
    }

private:
    Tiling::WorkDivision division_;
    int64_t core_;
    int64_t turn_ = 0;
};

/// What the int64 entries of a group list are.
enum class GroupList : uint8_t {
    Ends,    // where each group ends
    Sizes,   // how long each group is
    Sparse,  // pairs of a group's number and its size
};

struct Groups {
    GM_ADDR list = nullptr;
    GroupList kind = GroupList::Ends;

    __aicore__ inline int64_t Number(int64_t entry) const
    {
        return kind == GroupList::Sparse ? GlobalAt<int64_t>(list).GetValue(2 * entry) : entry;
    }

    __aicore__ inline int64_t End(int64_t entry, int64_t start) const
    {
        const int64_t value = GlobalAt<int64_t>(list).GetValue(kind == GroupList::Sparse ? 2 * entry + 1 : entry);
        return kind == GroupList::Ends ? value : start + value;
    }

    __aicore__ inline int64_t Total(int64_t entries) const
    {
        int64_t end = 0;
        for (int64_t entry = 0; entry < entries; ++entry) {
            end = End(entry, end);
        }
        return end;
    }
};

/// Groups divide M or K among them, by a list in GM. Each group's first tile goes to the core after the last group's
/// last, so that many small groups still use every core.
template <GroupAxis AXIS>
class BlockSchedulerGrouped {
public:
    using Params = Groups;
    static constexpr GroupAxis GROUP_AXIS = AXIS;

    __aicore__ inline BlockSchedulerGrouped(const Tiling::GemmProblem& problem, const Tiling::GemmConfig& config,
                                            const Params& params, int64_t core)
        : problem_(problem), config_(config), params_(params), core_(core), tiles_(Schedule(0))
    {
    }

    __aicore__ inline bool Next(Tiling::Work& work)
    {
        while (entry_ == 0 || !tiles_.Next(work)) {
            if (entry_ == problem_.batch) {
                return false;
            }
            StartGroup();
        }
        work.batch = group_;
        (AXIS == GroupAxis::M ? work.row : work.depth) += start_;
        return true;
    }

private:
    __aicore__ inline BlockSchedulerTunable Schedule(int64_t size) const
    {
        Tiling::GemmProblem one = problem_;
        one.batch = 1;
        (AXIS == GroupAxis::M ? one.m : one.k) = size;
        return {one, config_, {}, core_};
    }

    __aicore__ inline void StartGroup()
    {
        group_ = params_.Number(entry_);
        start_ = end_;
        end_ = params_.End(entry_++, start_);
        ascendc_assert(start_ <= end_ && end_ <= (AXIS == GroupAxis::M ? problem_.m : problem_.k),
                       "entry %ld of the group list runs from %ld to %ld: backwards, or past the end of the axis",
                       entry_ - 1, start_, end_);
        ascendc_assert(group_ >= 0 && group_ < problem_.batch, "the group list names group %ld of %ld", group_,
                       problem_.batch);

        tiles_ = Schedule(end_ - start_);
        const int64_t rows = AXIS == GroupAxis::M ? end_ - start_ : problem_.m;
        const int64_t dealt = Tiling::DivideUp(rows, config_.l1.m) * Tiling::DivideUp(problem_.n, config_.l1.n);
        core_ = (core_ + config_.cores - dealt % config_.cores) % config_.cores;
    }

    const Tiling::GemmProblem& problem_;
    const Tiling::GemmConfig& config_;
    Params params_;
    int64_t core_;  // as the next group counts them
    BlockSchedulerTunable tiles_;
    int64_t entry_ = 0;
    int64_t group_ = 0;
    int64_t start_ = 0;
    int64_t end_ = 0;
};

}  // namespace Blaze::Gemm::Block
