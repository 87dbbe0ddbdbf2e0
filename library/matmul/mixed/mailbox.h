// How a vector core asks its cube core: through its own share of the system workspace.
//
// The cube serves two vector cores, and a flag between cores cannot say "either of them", so both sides poll counters.
// Each counter has one writer and a cache line to itself.
#pragma once

#include "blaze/gemm/sync.h"
#include "matmul/job.h"

namespace AscendC::MatmulDetail {

enum class Reply : uint8_t { None, AtEnd, EachTile, Quit };

struct Message {
    Job job;
    Request request;
    uint8_t object = 0;
    Reply reply = Reply::AtEnd;
    bool joint = false;

    /// L0C then holds a tile of this client's, so the other one has to wait.
    __aicore__ inline bool LeavesTile() const
    {
        return request.first < request.end && request.target.place == Place::None;
    }
};

class Mailbox {
    static constexpr int64_t WORKSPACE_BYTES = 16 << 20;  // GetLibApiWorkSpaceSize
    static constexpr int64_t LINE_WORDS = 8;
    static constexpr int64_t MESSAGE_WORDS = sizeof(Message) / sizeof(uint64_t);

    struct Words {
        uint64_t at[MESSAGE_WORDS];
    };

public:
    /// The vector cores say with it that their mailboxes are ready.
    static constexpr uint16_t READY_FLAG = 15;
    static constexpr uint64_t CAPACITY = 4;  // messages
    static constexpr int64_t HEADER_BYTES = 2048;

    enum Counter { POSTED, TAKEN, REPLIES, CLIENTS, COUNTERS };

    MATMUL_INLINE void Place(GM_ADDR workspace, int64_t block, int64_t subBlock)
    {
        ascendc_assert(workspace != nullptr,
                       "a Matmul that a vector core calls needs the system workspace: mark the kernel's parameter "
                       "__kfc_workspace__, or define ASCENDC_CUBE_ONLY for a kernel of cube cores");
        bytes_ = WORKSPACE_BYTES / (2 * GetBlockNum()) / HEADER_BYTES * HEADER_BYTES;
        start_ = workspace + (2 * block + subBlock) * bytes_;
        words_.SetGlobalBuffer(reinterpret_cast<__gm__ uint64_t*>(start_));
    }

    __aicore__ inline GM_ADDR Start() const { return start_; }
    __aicore__ inline int64_t Bytes() const { return bytes_; }

    __aicore__ inline uint64_t Read(Counter counter)
    {
        Flush<CacheLine::SINGLE_CACHE_LINE>(counter * LINE_WORDS);
        return words_.GetValue(counter * LINE_WORDS);
    }

    __aicore__ inline void Write(Counter counter, uint64_t value)
    {
        words_.SetValue(counter * LINE_WORDS, value);
        Flush<CacheLine::SINGLE_CACHE_LINE>(counter * LINE_WORDS);
    }

    __aicore__ inline void Put(uint64_t number, const Message& message)
    {
        const auto words = __builtin_bit_cast(Words, message);
        for (int64_t word = 0; word < MESSAGE_WORDS; ++word) {
            words_.SetValue(SlotOf(number) + word, words.at[word]);
        }
        Flush<CacheLine::ENTIRE_DATA_CACHE>(0);
        Write(POSTED, number + 1);
    }

    __aicore__ inline Message Take(uint64_t number)
    {
        Flush<CacheLine::ENTIRE_DATA_CACHE>(0);
        Words words;
        for (int64_t word = 0; word < MESSAGE_WORDS; ++word) {
            words.at[word] = words_.GetValue(SlotOf(number) + word);
        }
        Write(TAKEN, number + 1);
        return __builtin_bit_cast(Message, words);
    }

private:
    static_assert((COUNTERS * LINE_WORDS + CAPACITY * MESSAGE_WORDS) * sizeof(uint64_t) <= HEADER_BYTES);

    __aicore__ inline static int64_t SlotOf(uint64_t number)
    {
        return COUNTERS * LINE_WORDS + number % CAPACITY * MESSAGE_WORDS;
    }

    template <CacheLine LINES>
    __aicore__ inline void Flush(int64_t word)
    {
        DataCacheCleanAndInvalid<uint64_t, LINES, DcciDst::CACHELINE_OUT>(words_[word]);
    }

    GlobalTensor<uint64_t> words_;
    GM_ADDR start_ = nullptr;
    int64_t bytes_ = 0;
};

}  // namespace AscendC::MatmulDetail
