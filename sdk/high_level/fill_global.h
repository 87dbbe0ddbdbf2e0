// Filling GM, which a vector core does through the UB that its TPipe has not handed out. A cube core does nothing.
#pragma once

#include "sdk/ascendc/queue.h"
#include "sdk/ascendc/vector/arguments.h"
#include "sdk/lower/copy.h"

namespace cubelab::sdk::high_level {

template <class T>
CUBELAB_API void FillGlobal(const char* api, const AscendC::GlobalTensor<T>& to, uint64_t count, T value)
{
    if ASCEND_IS_AIV {
        constexpr uint64_t MOST = 4096 / sizeof(T);
        AscendC::TPipe& pipe = *GetTPipePtr();
        const AscendC::LocalTensor<T> values(AscendC::TPosition::VECCALC,
                                             pipe.Pool().usedBytes[static_cast<int>(Space::UB)], MOST);
        vector::Duplicate(api, vector::Count(count < MOST ? count : MOST), vector::Packed(values),
                          vector::Scalar(value));
        const AscendC::TEventID filled = pipe.FetchEventID(AscendC::HardEvent::V_MTE3);
        SetFlag(api, {Pipe::V, Pipe::MTE3}, filled);
        WaitFlag(api, {Pipe::V, Pipe::MTE3}, filled);
        for (uint64_t done = 0; done < count; done += MOST) {
            const uint32_t bytes = (count - done < MOST ? count - done : MOST) * sizeof(T);
            copy::PadOut(api, to[done].Operand(), values.Operand(), {1, bytes, 0, 0, 0}, AscendC::PaddingMode::Normal);
        }
    }
}

}  // namespace cubelab::sdk::high_level

namespace AscendC {

template <class T>
CUBELAB_API void Fill(const GlobalTensor<T>& dst, uint64_t count, typename GlobalTensor<T>::PrimType value)
{
    cubelab::sdk::high_level::FillGlobal("Fill", dst, count, value);
}

template <class T>
CUBELAB_API void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, typename GlobalTensor<T>::PrimType value)
{
    cubelab::sdk::high_level::FillGlobal("InitGlobalMemory", dst, count, value);
}

template <class T>
CUBELAB_API void InitOutput(const GlobalTensor<T>& dst, uint32_t count, typename GlobalTensor<T>::PrimType value = {})
{
    cubelab::sdk::high_level::FillGlobal("InitOutput", dst, count, value);
}

}  // namespace AscendC
