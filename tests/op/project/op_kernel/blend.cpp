#include "blend_tiling.h"
#include "global.h"
#include "kernel_operator_data_copy_intf.h"
#include "kernel_operator_dump_tensor_intf_impl.h"
#include "kernel_operator_list_tensor_intf.h"

using namespace AscendC;

template <int KEY>
__aicore__ inline void Unfinished()
{
    static_assert(KEY == 0, "this branch is not written yet");
}

extern "C" __global__ __aicore__ void blend(GM_ADDR x, GM_ADDR scale, GM_ADDR terms, GM_ADDR total, GM_ADDR bias,
                                            GM_ADDR y, GM_ADDR totalOut, GM_ADDR workspace, GM_ADDR tilingBytes)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(BlendTiling);
    GET_TILING_DATA(tiling, tilingBytes);
    if (TILING_KEY_IS(2)) {
        Unfinished<2>();
    } else if (TILING_KEY_IS(1)) {
        const ListTensorDesc list(terms);
        At<float>(workspace).SetValue(0, THOUSAND + tiling.shift + (bias == nullptr ? 0 : At<float>(bias).GetValue(0)));
        for (int64_t at = 0; at < tiling.count; ++at) {
            float value = At<float>(x).GetValue(at) * At<DTYPE_SCALE>(scale).GetValue(0);
            for (int64_t term = 0; term < tiling.terms; ++term) {
                value += At<float>(list.GetDataPtr<float>(term)).GetValue(at);
            }
            At<float>(y).SetValue(at, value + At<float>(workspace).GetValue(0));
            At<float>(totalOut).SetValue(at, At<float>(total).GetValue(at) + value);
        }
        DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(At<float>(y));
    }
}
