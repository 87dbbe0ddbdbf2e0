// The configurations that the tuner may choose from. What the user has fixed stays as it is in all of them.
#pragma once

#include "tools/gemm/plan.h"

namespace cubelab::tune {

class Space {
public:
    using Config = gemm::GemmConfig;

    /// Refuses as gemm::Choose does.
    explicit Space(const gemm::Request& request);

    const gemm::Plan& Usual() const { return usual_; }
    /// None if the configuration cannot run.
    std::optional<gemm::Plan> PlanOf(const Config& config) const;

    /// Every tile that fits, with each depth, split of K and padding that could suit it, and the pipeline that is most
    /// often the best.
    void ForEachStart(const std::function<void(const Config&)>& visit) const;

    /// A kind of change, such as of the swizzle, gives the configurations that differ from one in just that.
    static constexpr int KINDS_OF_CHANGE = 8;
    std::vector<Config> Changed(const Config& config, int kind) const;

private:
    bool IsOpen(const char* option) const { return !request_.given.contains(option); }
    bool HasOpenTiles() const { return IsOpen("l1") && IsOpen("l0"); }
    /// With as deep an L0 tile as fits. False if none does.
    bool SetDepth(Config& config, int64_t depth) const;
    std::vector<int64_t> Depths() const;
    std::vector<uint32_t> Splits(const Config& config) const;
    std::vector<std::pair<Blaze::Tiling::Padding, Blaze::Tiling::Padding>> Paddings() const;

    void ChangeOrder(const Config& config, std::vector<Config>& changed) const;
    void ChangeDepths(const Config& config, std::vector<Config>& changed) const;
    void ChangePolicy(const Config& config, std::vector<Config>& changed) const;
    void ChangeBuffers(const Config& config, std::vector<Config>& changed) const;
    void ChangeLastRound(const Config& config, std::vector<Config>& changed) const;
    void ChangeSides(const Config& config, std::vector<Config>& changed) const;
    void ChangeCores(const Config& config, std::vector<Config>& changed) const;
    void ChangePadding(const Config& config, std::vector<Config>& changed) const;

    const gemm::Request& request_;
    gemm::Plan usual_;
    Blaze::Tiling::GemmProblem problem_;
    Blaze::Tiling::Hardware hardware_;
};

}  // namespace cubelab::tune
