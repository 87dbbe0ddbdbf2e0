// Garbage that the scalar unit reads. The core finds out which later instructions depend on it, by running its code
// ahead with other values, and their results are garbage in turn.
#include <fmt/format.h>

#include "model/check/garbage/flow.h"
#include "model/isa/scalar_garbage.h"

namespace cubelab::check {
namespace {

Mark EnterScalarCode(Mark mark, const Operand& at, const Flow& flow)
{
    const CallSite& site = flow.step.instruction.site;
    return flow.origins.After(mark, site.returnAddress, "scalar", [&](Origin& origin) {
        origin.bits = ALL_BITS;
        if (mark == UNWRITTEN) {
            origin.finding = flow.step.Completed(
                {FindingKind::Uninitialized,
                 fmt::format("reads a value of {} that was never written, {}", Name(at.space),
                             at.tensorBytes > 0 ? fmt::format("at index {} of its tensor",
                                                              (at.address - at.tensorBegin) * 8 / Bits(at.type))
                                                : fmt::format("at byte {:#x}", flow.OffsetOf(at))),
                 {},
                 at.space == Space::GM ? "write that memory first: aclrtMalloc does not clear it"
                                       : "write it first, or read only as many values as were written"});
        } else if (origin.finding.sites.empty() || origin.finding.sites[0].returnAddress != site.returnAddress) {
            origin.finding.sites.push_back({site.returnAddress, fmt::format("{} reads the result", site.api)});
        }
    });
}

}  // namespace

void Spread(const isa::ScalarAccess& access, const Flow& flow)
{
    isa::GarbageRead* read = flow.step.instruction.garbageRead;
    // A dump only shows the values.
    const std::string_view api = flow.step.instruction.site.api;
    if (read == nullptr || api.starts_with("Dump") || api.starts_with("asc_dump")) {
        return;
    }
    const int64_t start = flow.OffsetOf(access.at);
    Mark mark = CLEAN;
    read->bits.assign(access.bytes, 0);
    flow.In(access.at.space)
        .ForEachGarbage(ByteExtent::Dense(start, access.bytes), [&](int64_t begin, int64_t end, Mark found) {
            // A copy of the element beside it may serve as well as that element, as for a maximum.
            if (flow.origins.Reduced(found, false) != CLEAN) {
                std::fill_n(&read->bits[begin - start], end - begin, flow.origins.BitsOf(found));
                mark = mark != CLEAN ? mark : found;
            }
        });
    if (mark == CLEAN) {
        return;
    }
    read->mark = mark = EnterScalarCode(mark, access.at, flow);
    read->conclude = [mark, origins = flow.origins, &suspicions = flow.suspicions, &tally = flow.step.tally,
                      core = flow.step.coreIndex,
                      site = flow.step.instruction.site.returnAddress](const isa::GarbageUse& use) {
        const auto describe = [&](const char* effect) {
            Finding finding = origins.Of(mark).finding;
            finding.message += effect;
            return finding;
        };
        if (use.causesFault) {
            tally.Note({"garbage that faults", site}, core, [&] { return describe(". That value stops the launch"); });
        } else if (use.otherStore && !use.isFollowed) {
            tally.Note({"garbage that chooses", site}, core, [&] {
                Finding finding = describe(". That value decides what is stored");
                finding.sites.push_back({use.otherStore->returnAddress,
                                         fmt::format("{} writes GM only for other values", use.otherStore->api)});
                return finding;
            });
        } else if (!use.isFollowed && !use.isUnused) {
            suspicions.Note({"scalar garbage", site}, core, origins.Of(mark).cause,
                            [&] { return describe(". Scalar code may go on to use it"); });
        }
    };
}

void SpoilOtherWrites(const isa::Dependence& dependence, Shadow& ub)
{
    for (const Region& write : dependence.otherWrites) {
        if (write.Begin() >= 0 && write.End() <= ub.Bytes()) {
            ub.Spoil(ByteExtent::Of(write), dependence.mark);
        }
    }
}

void SpoilDependent(const isa::Dependence& dependence, const Flow& flow)
{
    const CallSite& site = flow.step.instruction.site;
    for (size_t index = 0; index < flow.step.touches.size(); ++index) {
        if (const Touch& touch = flow.step.touches[index]; touch.Writes()) {
            const Mark mark = flow.origins.After(dependence.mark, site.returnAddress, "depends", [&](Origin& origin) {
                // A loop may pass its garbage on again and again.
                if (std::ranges::count(origin.finding.sites, site.returnAddress, &FindingSite::returnAddress) == 0) {
                    origin.finding.sites.push_back(
                        {site.returnAddress, fmt::format("{} depends on that value", site.api)});
                }
            });
            flow.shadows[index]->Spoil(touch.extent, flow.Stored(mark, touch.start->space));
        }
    }
}

}  // namespace cubelab::check
