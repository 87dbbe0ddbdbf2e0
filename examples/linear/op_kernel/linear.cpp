// The operator's kernel. It is built for one tiling key and one combination of types, which DTYPE_X and FORMAT_WEIGHT
// name. LinearTiling comes from the host's definition.
#define ASCENDC_CUBE_ONLY
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

template <class T>
__aicore__ inline GlobalTensor<T> At(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

template <bool IS_TRANSPOSED>
__aicore__ inline void Multiply(GM_ADDR x, GM_ADDR weight, GM_ADDR bias, GM_ADDR y, LinearTiling& tiling)
{
    constexpr bool IS_NZ = FORMAT_WEIGHT == FORMAT_FRACTAL_NZ;
    using Plain = MatmulType<TPosition::GM, CubeFormat::ND, DTYPE_X>;
    using Weight = MatmulType<TPosition::GM, IS_NZ ? CubeFormat::NZ : CubeFormat::ND, DTYPE_X, IS_TRANSPOSED>;
    const TCubeTiling& cube = tiling.cube;
    TPipe pipe;
    Matmul<Plain, Weight, Plain, MatmulType<TPosition::GM, CubeFormat::ND, float>> matmul;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &tiling.cube);

    const int top = GetBlockIdx() % tiling.partsDown * cube.singleCoreM;
    const int left = GetBlockIdx() / tiling.partsDown * cube.singleCoreN;
    const int columnStep = IS_NZ ? (IS_TRANSPOSED ? 16 : AlignUp(cube.Kb, 16)) : (IS_TRANSPOSED ? cube.Kb : 1);
    matmul.SetTail(min(cube.singleCoreM, cube.M - top), min(cube.singleCoreN, cube.N - left));
    matmul.SetTensorA(At<DTYPE_X>(x)[top * cube.Ka]);
    matmul.SetTensorB(At<DTYPE_X>(weight)[left * columnStep], IS_TRANSPOSED);
    if (bias != nullptr) {
        matmul.SetBias(At<float>(bias)[left]);
    }
    matmul.IterateAll(At<DTYPE_X>(y)[top * cube.N + left]);
    matmul.End();
}

extern "C" __global__ __aicore__ void linear(GM_ADDR x, GM_ADDR weight, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace,
                                             GM_ADDR tilingBytes)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    GET_TILING_DATA(tiling, tilingBytes);
    if (TILING_KEY_IS(1)) {
        Multiply<false>(x, weight, bias, y, tiling);
    } else if (TILING_KEY_IS(2)) {
        Multiply<true>(x, weight, bias, y, tiling);
    }
}
