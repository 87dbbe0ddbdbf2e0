// Filling GM, which a vector core does through the UB that its TPipe has not handed out. A cube core does nothing.
#pragma once

#include "sdk/kernel/copy.h"
#include "sdk/kernel/queue.h"
#include "sdk/kernel/vector/move.h"

namespace AscendC {

template <class T>
CUBELAB_API void Fill(const GlobalTensor<T>& dst, uint64_t count, typename GlobalTensor<T>::PrimType value)
{
    if ASCEND_IS_AIV {
        constexpr uint64_t MOST = 4096 / sizeof(T);
        TPipe& pipe = *GetTPipePtr();
        const LocalTensor<T> values(TPosition::VECCALC, pipe.Pool().usedBytes[static_cast<int>(cubelab::Space::UB)],
                                    MOST);
        Duplicate(values, value, count < MOST ? count : MOST);
        const TEventID filled = pipe.FetchEventID<HardEvent::V_MTE3>();
        SetFlag<HardEvent::V_MTE3>(filled);
        WaitFlag<HardEvent::V_MTE3>(filled);
        for (uint64_t done = 0; done < count; done += MOST) {
            const uint32_t bytes = (count - done < MOST ? count - done : MOST) * sizeof(T);
            DataCopyPad(dst[done], values, DataCopyExtParams(1, bytes, 0, 0, 0));
        }
    }
}

template <class T>
CUBELAB_API void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, typename GlobalTensor<T>::PrimType value)
{
    Fill(dst, count, value);
}

template <class T>
CUBELAB_API void InitOutput(const GlobalTensor<T>& dst, uint32_t count, typename GlobalTensor<T>::PrimType value = {})
{
    Fill(dst, count, value);
}

}  // namespace AscendC
