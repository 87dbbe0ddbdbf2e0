#include "model/isa/vector_function.h"

#include <map>

namespace cubelab::isa {
namespace {

using Home = StepOperand::Home;
using Runs = std::vector<std::pair<int64_t, int64_t>>;

void AddRuns(Runs& runs, const StepOperand& operand, int64_t lanes)
{
    const int64_t together = operand.blockStride > BLOCK_BYTES && !operand.IsEven() ? operand.lanesPerBlock : lanes;
    for (int64_t first = 0; first < lanes; first += together) {
        const int64_t begin = operand.BitOf(first) / 8;
        runs.emplace_back(begin, begin + operand.Span(std::min(together, lanes - first)));
    }
}

/// Joins runs that touch, and folds equal ones at even distances into one region.
std::vector<Region> Folded(Runs& runs)
{
    std::ranges::sort(runs);
    std::vector<Region> regions;
    for (auto run = runs.begin(); run != runs.end();) {
        auto [begin, end] = *run;
        for (; run != runs.end() && run->first <= end; ++run) {
            end = std::max(end, run->second);
        }
        if (!regions.empty() && regions.back().runBytes == end - begin) {
            Axis& axis = regions.back().axes[0];
            const int64_t distance = begin - regions.back().start.address;
            if (axis.count == 1 || distance == axis.count * axis.stride) {
                axis = {axis.count + 1, distance / axis.count};
                continue;
            }
        }
        regions.push_back({{.address = begin, .space = Space::UB}, end - begin});
    }
    return regions;
}

/// The runs of each call, by its return address.
class RunsByCall {
public:
    void Add(const RegisterProgram& program, const RegisterStep& step, const StepOperand& operand, int64_t lanes)
    {
        auto& [site, runs] = calls_[step.site.returnAddress];
        site = step.site;
        if (!step.DependsOnData()) {
            return AddRuns(runs, operand, lanes);
        }
        for (const int64_t address : program.AddressesOf(step).first(lanes)) {
            if (address >= 0) {
                runs.emplace_back(address, address + operand.bits / 8);
            }
        }
    }

    std::vector<StepRegion> Regions()
    {
        std::vector<StepRegion> regions;
        for (auto& [address, call] : calls_) {
            for (const Region& region : Folded(call.second)) {
                regions.push_back({region, call.first});
            }
        }
        return regions;
    }

private:
    std::map<const void*, std::pair<CallSite, Runs>> calls_;
};

/// The lanes that make the first `bytes` of the destination register.
int64_t LanesBehind(const RegisterStep& step, int64_t bytes)
{
    const StepOperand& to = step.to;
    bytes -= to.address % REGISTER_BYTES;
    if (bytes <= 0 || step.MixesLanes()) {
        return bytes <= 0 ? 0 : step.lanes;
    }
    const int64_t lanes =
        to.IsEven() ? DivideUp(8 * bytes, to.laneStrideBits) : DivideUp(bytes, to.blockStride) * to.lanesPerBlock;
    return std::min<int64_t>(lanes, step.lanes);
}

/// The bytes of an input's register, from its start, that the first `lanes` lanes need.
int64_t BytesBehind(const RegisterProgram& program, const RegisterStep& step, const StepOperand& input, int64_t lanes)
{
    if (!step.DependsOnData() || &input != &step.Table()) {
        return input.address % REGISTER_BYTES + input.Span(lanes);
    }
    const int64_t last = std::ranges::max(program.AddressesOf(step).first(lanes));
    return last < 0 ? 0 : last % REGISTER_BYTES + input.bits / 8;
}

}  // namespace

void FindAccesses(RegisterProgram& program, bool goesOn)
{
    RunsByCall reads;
    RunsByCall writes;
    std::vector<int64_t> usedBytes(program.registerBytes / REGISTER_BYTES, goesOn ? REGISTER_BYTES : 0);
    for (auto step = program.steps.rbegin(); step != program.steps.rend(); ++step) {
        int64_t lanes = step->lanes;
        if (step->to.home == Home::Ub) {
            writes.Add(program, *step, step->to, lanes);
        } else {
            int64_t& used = usedBytes[step->to.address / REGISTER_BYTES];
            lanes = LanesBehind(*step, used);
            used = step->clears ? 0 : used;
        }
        step->usedLanes = static_cast<int16_t>(lanes);
        for (const StepOperand* from : {&step->from[0], &step->from[1], &step->from[2], &step->mask}) {
            if (from->home == Home::Ub) {
                reads.Add(program, *step, *from, lanes);
            } else if (*from && lanes > 0) {
                int64_t& used = usedBytes[from->address / REGISTER_BYTES];
                used = std::max(used, BytesBehind(program, *step, *from, lanes));
            }
        }
    }
    program.reads = reads.Regions();
    program.writes = writes.Regions();
}

}  // namespace cubelab::isa
