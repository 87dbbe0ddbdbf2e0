// A vector core's end of its mailbox. The objects of one REGIST_MATMUL_OBJ share it.
#pragma once

#include "matmul/mixed/mailbox.h"

namespace AscendC::CubelabMatmul {

/// Four are documented. The vendor's mailboxes on dav-2201 have room for eight, and its operators use more than four.
inline constexpr int32_t MAX_OBJECTS = ON_2201 ? 8 : 4;

/// A buffer in GM through which a tensor passes between UB and the cube core.
struct Staging {
    GM_ADDR address = nullptr;
    int64_t bytes = 0;
};

class Client {
public:
    __aicore__ inline Client() = default;
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    __aicore__ inline ~Client()
    {
        for (int32_t object = 0; object < objects_; ++object) {
            *borrowers_[object] = nullptr;
        }
        if ASCEND_IS_AIV {
            if (mailbox_.Start() != nullptr) {
                Message quit;
                quit.reply = Reply::Quit;
                Post(quit, 0);
            }
        }
    }

    /// `pointer` points here for as long as this client lives.
    __aicore__ inline void Lend(Client*& pointer)
    {
        pointer = this;
        borrowers_[objects_++] = &pointer;
    }

    CUBELAB_MATMUL_INLINE void Open(GM_ADDR workspace)
    {
        mailbox_.Place(workspace, GetBlockIdx() / GetSubBlockNum(), GetSubBlockIdx());
        mailbox_.Clear(Mailbox::POSTED, 0, Mailbox::CAPACITY);
        mailbox_.Clear(Mailbox::TAKEN, 0, Mailbox::CAPACITY);
        mailbox_.Count(Mailbox::CLIENTS, GetSubBlockNum());
        Cube::Order<HardEvent::S_MTE3>(LAST_FLAG);
        cubelab::sdk::cross::Set("REGIST_MATMUL_OBJ", Cube::WITHIN_BLOCK, PIPE_MTE3, Mailbox::READY_FLAG);
    }

    /// The cube sees all that this core has written to GM so far. Returns the number of the last of its `replies`.
    __aicore__ inline uint64_t Post(const Message& message, uint64_t replies)
    {
        mailbox_.Clear(Mailbox::REPLIES, expected_, expected_ + replies);
        Cube::Order<HardEvent::MTE3_S>(LAST_FLAG);
        while (posted_ >= Mailbox::CAPACITY && !mailbox_.HasReached(Mailbox::TAKEN, posted_ + 1 - Mailbox::CAPACITY)) {
        }
        mailbox_.Put(posted_++, message);
        return expected_ += replies;
    }

    __aicore__ inline void Await(uint64_t reply)
    {
        while (replies_ < reply) {
            replies_ = mailbox_.HasReached(Mailbox::REPLIES, reply) ? reply : replies_;
        }
    }

    __aicore__ inline void AwaitAll() { Await(expected_); }

    /// Returns a row of the tilings that the cube core registered its objects with.
    CUBELAB_MATMUL_INLINE GM_ADDR AskForTilings()
    {
        Staging row;
        Message message;
        message.request.target.address = reinterpret_cast<uint64_t>(Reserve(row, objects_ * sizeof(TCubeTiling)));
        message.wantsTilings = true;
        Await(Post(message, 1));
        return row.address;
    }

    /// Makes `staging` large enough. The room that it had before is not reused.
    __aicore__ inline GM_ADDR Reserve(Staging& staging, int64_t bytes)
    {
        if (bytes > staging.bytes) {
            const bool isLast = staging.address + staging.bytes == mailbox_.Start() + reserved_;
            reserved_ -= isLast ? staging.bytes : 0;
            staging = {mailbox_.Start() + reserved_, RoundUp(bytes, Tiling::GM_BURST_BYTES)};
            reserved_ += staging.bytes;
            ascendc_assert(reserved_ <= mailbox_.Bytes(),
                           "Matmul's tensors in UB need %d bytes of the system workspace, and this core's share is %d",
                           static_cast<int>(reserved_), static_cast<int>(mailbox_.Bytes()));
        }
        return staging.address;
    }

    __aicore__ inline GM_ADDR ReserveForResult(int64_t bytes) { return Reserve(result_, bytes); }

private:
    Client** borrowers_[MAX_OBJECTS] = {};
    int32_t objects_ = 0;
    Mailbox mailbox_;
    Staging result_;
    uint64_t posted_ = 0, expected_ = 0, replies_ = 0;
    int64_t reserved_ = Mailbox::HEADER_BYTES;
};

}  // namespace AscendC::CubelabMatmul
