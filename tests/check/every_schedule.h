// Runs a kernel on several numbers of threads, several times each.
#pragma once

#include "tests/check/small_kernel.h"

namespace cubelab::test {

class EverySchedule : public Check {
protected:
    static constexpr int CORES = 6;
    static constexpr int LINE = 16;  // words

    ~EverySchedule() override { CurrentDevice().SetThreads(threads_); }

    /// The report, which has to be the same each time, to the letter. The words start as zeros.
    std::string Report(int blocks, const std::function<void(int block)>& kernel, KernelType type = {0, 1, true})
    {
        std::optional<std::string> first;
        for (const int threads : {1, 2, 8}) {
            CurrentDevice().SetThreads(threads);
            for (int run = 0; run < (threads == 1 ? 1 : 6); ++run) {
                CurrentDevice().HostFill(memory.Address(), 0, WORDS * sizeof(int32_t), nullptr);
                const std::string report = Launch(type, blocks, [&] { kernel(static_cast<int>(GetBlockIdx())); });
                EXPECT_EQ(report, first.value_or(report)) << "on " << threads << " threads";
                first = first.value_or(report);
            }
        }
        return *first;
    }

    void Clean(int word) const { DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(words[word]); }

    void Publish(int word, int32_t value) const
    {
        words.SetValue(word, value);
        Clean(word);
    }

    int32_t Fresh(int word) const
    {
        Clean(word);
        return words.GetValue(word);
    }

    // These wait for their copies.

    void CopyOut(int word, int32_t value, int count = 8) const
    {
        Duplicate(local, value, count);
        PipeBarrier<PIPE_ALL>();
        DataCopy(words[word], local, count);
        PipeBarrier<PIPE_ALL>();
    }

    int32_t CopyIn(int word, int count = 8) const
    {
        PipeBarrier<PIPE_ALL>();
        DataCopy(local, words[word], count);
        PipeBarrier<PIPE_ALL>();
        return local.GetValue(0);
    }

    static constexpr int WORDS = 1 << 15;
    const Gm<int32_t> memory{WORDS};
    const GlobalTensor<int32_t> words = memory.Tensor();
    const LocalTensor<int32_t> local = ub.ReinterpretCast<int32_t>();

private:
    int threads_ = CurrentDevice().Threads();
};

}  // namespace cubelab::test
