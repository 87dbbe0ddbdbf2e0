// The cube core's end of the mailboxes. It serves its two vector cores in turn until both have finished.
#pragma once

#include "matmul/mixed/mailbox.h"

namespace AscendC::CubelabMatmul {

class Server {
    struct Desk {
        Mailbox mailbox;
        Message message;
        uint64_t taken = 0, replies = 0;
        bool waiting = false;  // `message` has yet to be served
        bool gone = false;
    };

public:
    CUBELAB_MATMUL_INLINE explicit Server(GM_ADDR workspace)
    {
        desks_[0].mailbox.Place(workspace, GetBlockIdx(), 0);
        desks_[1].mailbox.Place(workspace, GetBlockIdx(), 1);
        CrossCoreWaitFlag<Cube::WITHIN_BLOCK, PIPE_S>(Mailbox::READY_FLAG);
        desks_[1].gone = !desks_[0].mailbox.HasReached(Mailbox::CLIENTS, 2);
    }

    /// `run(message, stored)` carries out a message, and calls `stored` after each tile.
    template <class Run>
    CUBELAB_MATMUL_INLINE void Serve(Run run)
    {
        bool holds = false;
        for (int32_t turn = 0; !desks_[0].gone || !desks_[1].gone; turn ^= holds ? 0 : 1) {
            Desk& desk = desks_[turn];
            Desk& other = desks_[turn ^ 1];
            if (!Poll(desk)) {
                holds &= !desk.gone;
                continue;
            }
            const bool paired = desk.message.joint && Poll(other) && other.message.joint;
            if (desk.message.joint && !paired && !other.gone) {
                continue;
            }
            // One of the two messages may be a fakeMsg, which asks for no work.
            const bool secondLeads = desks_[0].message.request.end == 0 && desks_[1].message.request.end != 0;
            Desk& leader = paired ? desks_[secondLeads ? 1 : 0] : desk;
            leader.message.request.fresh |= &leader != lastServed_;
            lastServed_ = &leader;
            Carry(leader.message, run, [&] {
                Answer(desk);
                if (paired) {
                    Answer(other);
                }
            });
            holds = leader.message.LeavesTile();
            desk.waiting = false;
            other.waiting &= !paired;
        }
    }

private:
    __aicore__ inline static bool Poll(Desk& desk)
    {
        if (!desk.waiting && !desk.gone && desk.mailbox.HasReached(Mailbox::POSTED, desk.taken + 1)) {
            desk.message = desk.mailbox.Take(desk.taken++);
            desk.gone = desk.message.reply == Reply::Quit;
            desk.waiting = !desk.gone;
        }
        return desk.waiting;
    }

    __aicore__ inline static void Answer(Desk& desk) { desk.mailbox.Count(Mailbox::REPLIES, ++desk.replies); }

    /// A tile is announced only after the next has been issued, so that the pipes stay busy while this core waits.
    template <class Run, class Announce>
    CUBELAB_MATMUL_INLINE static void Carry(const Message& message, Run& run, Announce announce)
    {
        // Two messages may write the same C, and a vector core has no way to order this core's Fixpipes.
        PipeBarrier<PIPE_FIX>();
        int32_t tiles = 0;
        const auto announceLast = [&] {
            if (tiles > 0) {
                WaitFlag<HardEvent::FIX_S>(LAST_FLAG - (tiles - 1) % 2);
                announce();
            }
        };
        run(message, [&] {
            if (message.reply == Reply::EachTile) {
                SetFlag<HardEvent::FIX_S>(LAST_FLAG - tiles % 2);
                announceLast();
                ++tiles;
            }
        });
        announceLast();
        if (message.reply == Reply::AtEnd) {
            PipeBarrier<PIPE_ALL>();
            announce();
        }
    }

    Desk desks_[2];
    const Desk* lastServed_ = nullptr;
};

}  // namespace AscendC::CubelabMatmul
