// Filling GM, which a vector core does through the UB that its TPipe has not handed out. A cube core does nothing.
#pragma once

#include "sdk/ascendc/queue.h"
#include "sdk/ascendc/vector/arguments.h"
#include "sdk/high_level/work_buffer.h"
#include "sdk/lower/copy.h"
#include "sdk/lower/sync.h"

namespace cubelab::sdk::high_level {

/// Fills that UB with the value, however few are wanted, and says where it is. Empty after an error.
CUBELAB_VECTOR_LOWERING WorkBuffer FillFreeUb(const char* api, const vector::Argument& value);

template <class T>
CUBELAB_API void FillGlobal(const char* api, const AscendC::GlobalTensor<T>& to, uint64_t count, T value,
                            bool endsInBarrier)
{
    if ASCEND_IS_AIV {
        const AscendC::TEventID filled = GetTPipePtr()->FetchEventID(AscendC::HardEvent::V_MTE3);
        const WorkBuffer values = FillFreeUb(api, vector::Scalar(value));
        const uint64_t most = values.bytes / sizeof(T);
        SetFlag(api, {Pipe::V, Pipe::MTE3}, filled);
        WaitFlag(api, {Pipe::V, Pipe::MTE3}, filled);
        for (uint64_t done = 0; most > 0 && done < count; done += most) {
            const uint32_t bytes = (count - done < most ? count - done : most) * sizeof(T);
            copy::PadOut(api, to[done].Operand(), values.start, {1, bytes, 0, 0, 0}, AscendC::PaddingMode::Normal);
        }
        if (endsInBarrier) {
            Barrier(api, PIPE_MTE3);
        }
    }
}

}  // namespace cubelab::sdk::high_level

namespace AscendC {

template <class T>
CUBELAB_API void Fill(const GlobalTensor<T>& dst, uint64_t count, typename GlobalTensor<T>::PrimType value)
{
    cubelab::sdk::high_level::FillGlobal("Fill", dst, count, value, true);
}

template <class T>
CUBELAB_API void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, typename GlobalTensor<T>::PrimType value)
{
    cubelab::sdk::high_level::FillGlobal("InitGlobalMemory", dst, count, value, true);
}

template <class T>
CUBELAB_API void InitOutput(const GlobalTensor<T>& dst, uint32_t count, typename GlobalTensor<T>::PrimType value = {})
{
    cubelab::sdk::high_level::FillGlobal("InitOutput", dst, count, value, false);
}

}  // namespace AscendC
