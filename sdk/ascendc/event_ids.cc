// The event ids that a TPipe hands out, to the kernel and to its queues.
#include <bit>

#include "model/rules/resources.h"
#include "sdk/ascendc/queue_records.h"

namespace cubelab::sdk {
namespace {

constexpr int IDS = isa::Event::IDS;

std::span<const void*> OwnersOf(const Call& call, Event event)
{
    return std::span(LedgerOf(call).eventOwners).subspan(isa::Event{event.from, event.to, 0}.Index(), IDS);
}

/// An AllocEventID that holds several ids is a leak, and then the call that finds none is only its victim.
void ReportLackOfIds(const Call& call, Event event)
{
    if (!LedgerOf(call).reported.insert(&rules::EVENT_IDS_LAST).second) {
        return;
    }
    const std::span<const void*> owners = OwnersOf(call, event);
    const auto held = [&](const void* owner) { return owner != nullptr ? std::ranges::count(owners, owner) : 0; };
    const void* greediest = *std::ranges::max_element(owners, {}, held);
    const std::string name = fmt::format("{}_{}", Name(event.from), Name(event.to));
    if (held(greediest) < 2) {
        call.Expect(false, rules::EVENT_IDS_LAST, "finds all {} ids of its event in use: {} has {} held by queues", IDS,
                    name, std::ranges::count(owners, nullptr));
        return;
    }
    Finding finding = Breach(rules::EVENT_IDS_LAST, fmt::format("has taken {} of the {} ids of {} and released none",
                                                                held(greediest), IDS, name));
    if (greediest != call.Site().returnAddress) {
        finding.sites.push_back({call.Site().returnAddress, fmt::format("{} finds no id left", call.Site().api)});
    }
    call.GetCore().Complain(std::move(finding), {"AllocEventID", greediest});
}

void Take(const Call& call, Pool& pool, Event event, int id, const void* owner)
{
    pool.usedEventIds[event.Index()] |= 1U << id;
    OwnersOf(call, event)[id] = owner;
}

}  // namespace

int8_t TakeQueueEventId(const Call& call, Pool& pool, Event event)
{
    const uint8_t used = pool.usedEventIds[event.Index()];
    int id = std::countr_one(used);
    if (call.Arch().Has(Feature::Mutex) && call.GetCore().Id().kind == CoreKind::Vector) {
        // There the card's queues use mutexes (observed). So ours avoid the low ids, which kernels pick by hand, and
        // the last, which is Matmul's.
        id = IDS - 2 - std::countl_one(static_cast<uint8_t>(used << 1));
    } else if (id == IDS) {
        ReportLackOfIds(call, event);
        id = -1;
    }
    if (id >= 0) {
        Take(call, pool, event, id, nullptr);
    }
    return static_cast<int8_t>(id);
}

int8_t queue::FindEventId(Pool& pool, AscendC::HardEvent event, bool take)
{
    const Call call = CUBELAB_CALL(take ? "AllocEventID" : "FetchEventID");
    const int id = std::countr_one(pool.usedEventIds[EventOf(event).Index()]);
    if (id == IDS) {
        ReportLackOfIds(call, EventOf(event));
    } else if (take) {
        Take(call, pool, EventOf(event), id, call.Site().returnAddress);
    }
    return static_cast<int8_t>(id % IDS);
}

void queue::ReleaseEventId(Pool& pool, AscendC::HardEvent event, int8_t id)
{
    const Call call = CUBELAB_CALL("ReleaseEventID");
    uint8_t& used = pool.usedEventIds[EventOf(event).Index()];
    const int bit = id & (IDS - 1);
    // Shipping kernels often release an id that they only fetched. That does nothing, unless a queue has it by then.
    call.Expect((used >> bit & 1) == 0 || OwnersOf(call, EventOf(event))[bit] != nullptr, rules::RELEASE_OWN_ID,
                "releases id {} while a queue holds it", bit);
    used &= ~(1U << bit);
}

}  // namespace cubelab::sdk
