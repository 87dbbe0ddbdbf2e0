// It includes the shared header by the path that it has once installed.
#include "../common/global.h"
#include "kernel_operator_list_tensor_intf.h"
#include "op_kernel/math_util.h"
#include "weighted_sum_key.h"

using namespace AscendC;

template <class T, int TILE, bool IS_RACY>
__global__ __aicore__ void weighted_sum(GM_ADDR start, GM_ADDR terms, GM_ADDR sum, GM_ADDR workspace,
                                        GM_ADDR tilingBytes)
{
    static_assert(std::is_same_v<T, DTYPE_TERMS> && (ORIG_DTYPE_SUM == DT_FLOAT) == (sizeof(T) == 4));
    REGISTER_TILING_DEFAULT(SumTiling);
    GET_TILING_DATA(tiling, tilingBytes);
    const LocalTensor<T> total(TPosition::VECCALC, 0, TILE);
    const LocalTensor<T> term(TPosition::VECCALC, TILE * sizeof(T), TILE);
    const ListTensorDesc list(terms);
    for (uint32_t tile = GetBlockIdx(); tile < Ops::Base::CeilDiv<uint32_t>(tiling.count, TILE);
         tile += GetBlockNum()) {
        const uint32_t first = tile * TILE;
        const uint32_t count = min<uint32_t>(TILE, tiling.count - first);
        const DataCopyExtParams run(1, count * sizeof(T), 0, 0, 0);
        if (start != nullptr) {
            DataCopyPad(total, At<T>(start)[first], run, {});
        } else {
            Duplicate(total, T(OFFSET), count);
        }
        for (uint32_t index = 0; index < tiling.tensors; ++index) {
            DataCopyPad(term, At<T>(list.GetDataPtr<T>(index))[first], run, {});
            PipeBarrier<PIPE_ALL>();
            Axpy(total, term, T(tiling.weights[index]), count);
            if (!IS_RACY) {
                PipeBarrier<PIPE_ALL>();
            }
        }
        DataCopyPad(At<T>(sum)[first], total, run);
        PipeBarrier<PIPE_ALL>();
    }
}
