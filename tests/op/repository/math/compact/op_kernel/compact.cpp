#include "../common/global.h"

using namespace AscendC;

struct alignas(8) Repeated {
    uint32_t count;
};

template <int KEY>
__aicore__ inline void NeverBuilt()
{
    static_assert(KEY == 0, "the branch of another key is instantiated");
}

extern "C" __global__ __aicore__ void compact(GM_ADDR x, GM_ADDR mask, GM_ADDR limit, GM_ADDR calls, GM_ADDR kept,
                                              GM_ADDR marks, GM_ADDR callsOut, GM_ADDR shapes, GM_ADDR workspace,
                                              GM_ADDR tilingBytes)
{
    if (TILING_KEY_IS(1) || TILING_KEY_IS(2)) {
        NeverBuilt<1>();
    } else if (TILING_KEY_IS(7)) {
        GET_TILING_DATA(tiling, tilingBytes);
        int64_t count = 0;
        for (int at = tiling.bounds.range[1]; at < tiling.bounds.range[2] && count < tiling.limit; at += tiling.step) {
            if (At<DTYPE_MASK>(mask).GetValue(at)) {
                At<int32_t>(kept).SetValue(count++, At<int32_t>(x).GetValue(at));
                At<int16_t>(marks).SetValue(at, tiling.mark);
            }
        }
        At<int32_t>(callsOut).SetValue(0, At<int32_t>(calls).GetValue(0) + 1);
        AscendC::printf("kept %ld\n", count);
        At<uint64_t>(shapes).SetValue(0, 1);
        At<uint64_t>(shapes).SetValue(1, count);
        DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(At<int32_t>(kept));
    }
}
