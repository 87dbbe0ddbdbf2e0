// A vector core sends requests to its cube core through a mailbox, which is its own share of the system workspace.
//
// The cube serves two vector cores, and a flag between cores cannot say "either of them", so both sides poll counters.
// A counter goes round a ring of cache lines, so a poll waits for one particular store, however far ahead the other
// side has run.
#pragma once

#include "cube/flags.h"
#include "matmul/job.h"

namespace AscendC::CubelabMatmul {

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
    /// The cross-core flag that the vector cores set once their mailboxes are ready.
    static constexpr uint16_t READY_FLAG = 15;
    static constexpr uint64_t CAPACITY = 4;  // messages
    static constexpr int64_t HEADER_BYTES = 10 * 1024;

    /// In cache lines.
    struct Counter {
        uint64_t first, lines;
    };
    static constexpr Counter CLIENTS = {0, 1};
    static constexpr Counter POSTED = {1, CAPACITY};
    static constexpr Counter TAKEN = {1 + CAPACITY, CAPACITY};
    static constexpr Counter REPLIES = {1 + 2 * CAPACITY, 128};

    CUBELAB_MATMUL_INLINE void Place(GM_ADDR workspace, int64_t block, int64_t subBlock)
    {
        ascendc_assert(workspace != nullptr,
                       "a Matmul that a vector core calls needs the system workspace: mark the kernel's parameter "
                       "__kfc_workspace__, or define ASCENDC_CUBE_ONLY for a kernel of cube cores");
        bytes_ = WORKSPACE_BYTES / (2 * GetBlockNum()) / Tiling::GM_BURST_BYTES * Tiling::GM_BURST_BYTES;
        ascendc_assert(bytes_ >= HEADER_BYTES, "the system workspace is too small for Matmul in so many blocks");
        start_ = workspace + (2 * block + subBlock) * bytes_;
        words_.SetGlobalBuffer(reinterpret_cast<__gm__ uint64_t*>(start_));
    }

    __aicore__ inline GM_ADDR Start() const { return start_; }
    __aicore__ inline int64_t Bytes() const { return bytes_; }

    __aicore__ inline bool HasReached(Counter counter, uint64_t count)
    {
        Flush<CacheLine::SINGLE_CACHE_LINE>(WordOf(counter, count));
        return words_.GetValue(WordOf(counter, count)) >= count;
    }

    __aicore__ inline void Count(Counter counter, uint64_t count) { Write(WordOf(counter, count), count); }

    /// The workspace may hold anything, so the lines of the counts in (after, last] are cleared before their first use.
    __aicore__ inline void Clear(Counter counter, uint64_t after, uint64_t last)
    {
        for (uint64_t count = after + 1; count <= last && count <= counter.lines; ++count) {
            Write(WordOf(counter, count), 0);
        }
    }

    __aicore__ inline void Put(uint64_t number, const Message& message)
    {
        const auto words = __builtin_bit_cast(Words, message);
        for (int64_t word = 0; word < MESSAGE_WORDS; ++word) {
            words_.SetValue(SlotOf(number) + word, words.at[word]);
        }
        Flush<CacheLine::ENTIRE_DATA_CACHE>(0);
        Count(POSTED, number + 1);
    }

    __aicore__ inline Message Take(uint64_t number)
    {
        Flush<CacheLine::ENTIRE_DATA_CACHE>(0);
        Words words;
        for (int64_t word = 0; word < MESSAGE_WORDS; ++word) {
            words.at[word] = words_.GetValue(SlotOf(number) + word);
        }
        Count(TAKEN, number + 1);
        return __builtin_bit_cast(Message, words);
    }

private:
    static constexpr int64_t COUNTER_WORDS = (REPLIES.first + REPLIES.lines) * LINE_WORDS;
    static_assert((COUNTER_WORDS + CAPACITY * MESSAGE_WORDS) * sizeof(uint64_t) <= HEADER_BYTES);

    __aicore__ inline static int64_t SlotOf(uint64_t number)
    {
        return COUNTER_WORDS + number % CAPACITY * MESSAGE_WORDS;
    }

    __aicore__ inline static int64_t WordOf(Counter counter, uint64_t count)
    {
        return (counter.first + count % counter.lines) * LINE_WORDS;
    }

    __aicore__ inline void Write(int64_t word, uint64_t value)
    {
        words_.SetValue(word, value);
        Flush<CacheLine::SINGLE_CACHE_LINE>(word);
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

}  // namespace AscendC::CubelabMatmul
