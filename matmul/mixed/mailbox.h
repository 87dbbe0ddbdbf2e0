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
    bool wantsTilings = false;  // asks for no product, but for each object's tiling at the request's target

    /// L0C then holds a tile of this client's, so the other one has to wait.
    __aicore__ inline bool LeavesTile() const
    {
        return request.first < request.end && request.target.place == Place::None;
    }
};

/// A value on its way between the scalar units of two cores, in words of GM.
template <class T>
class Parcel {
    struct Words {
        uint64_t at[sizeof(T) / sizeof(uint64_t)];
    };

public:
    /// Place `index` in a row of them.
    __aicore__ inline Parcel(GM_ADDR row, int64_t index) : words_(Cube::GlobalAt<uint64_t>(row + index * sizeof(T))) {}

    __aicore__ inline void Put(const T& value)
    {
        int64_t index = 0;
        for (const uint64_t word : __builtin_bit_cast(Words, value).at) {
            words_.SetValue(index++, word);
        }
        Flush();
    }

    __aicore__ inline T Take()
    {
        Flush();
        Words words;
        int64_t index = 0;
        for (uint64_t& word : words.at) {
            word = words_.GetValue(index++);
        }
        return __builtin_bit_cast(T, words);
    }

private:
    __aicore__ inline void Flush()
    {
        DataCacheCleanAndInvalid<uint64_t, CacheLine::ENTIRE_DATA_CACHE, DcciDst::CACHELINE_OUT>(words_);
    }

    GlobalTensor<uint64_t> words_;
};

class Mailbox {
    static constexpr int64_t WORKSPACE_BYTES = 16 << 20;  // GetLibApiWorkSpaceSize
    static constexpr int64_t LINE_WORDS = 8;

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
        Flush(WordOf(counter, count));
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
        SlotOf(number).Put(message);
        Count(POSTED, number + 1);
    }

    __aicore__ inline Message Take(uint64_t number)
    {
        const Message message = SlotOf(number).Take();
        Count(TAKEN, number + 1);
        return message;
    }

private:
    static constexpr int64_t COUNTER_BYTES = (REPLIES.first + REPLIES.lines) * LINE_WORDS * sizeof(uint64_t);
    static_assert(COUNTER_BYTES + CAPACITY * sizeof(Message) <= HEADER_BYTES);

    __aicore__ inline Parcel<Message> SlotOf(uint64_t number) const
    {
        return Parcel<Message>(start_ + COUNTER_BYTES, number % CAPACITY);
    }

    __aicore__ inline static int64_t WordOf(Counter counter, uint64_t count)
    {
        return (counter.first + count % counter.lines) * LINE_WORDS;
    }

    __aicore__ inline void Write(int64_t word, uint64_t value)
    {
        words_.SetValue(word, value);
        Flush(word);
    }

    __aicore__ inline void Flush(int64_t word)
    {
        DataCacheCleanAndInvalid<uint64_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(words_[word]);
    }

    GlobalTensor<uint64_t> words_;
    GM_ADDR start_ = nullptr;
    int64_t bytes_ = 0;
};

}  // namespace AscendC::CubelabMatmul
