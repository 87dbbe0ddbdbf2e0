// A registered operator: y = x * weight + bias. This is its definition, its shape inference and its tiling.
#include "log/log.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(LinearTiling)
TILING_DATA_FIELD_DEF(uint32_t, partsDown)
TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube)
END_TILING_DATA_DEF

REGISTER_TILING_DATA_CLASS(Linear, LinearTiling)

}  // namespace optiling

namespace {

namespace mt = matmul_tiling;

enum : uint8_t { X, WEIGHT, BIAS };

bool IsTransposed(const gert::ExtendedKernelContext* context) { return *context->GetAttrs()->GetBool(0); }

ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    const gert::Shape& weight = *context->GetInputShape(WEIGHT);
    *context->GetOutputShape(0) = {context->GetInputShape(X)->GetDim(0), weight[IsTransposed(context) ? 0 : 1]};
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::Shape& x = context->GetInputShape(X)->GetOriginShape();
    const gert::Shape& weight = context->GetInputShape(WEIGHT)->GetOriginShape();
    const bool isTransposed = IsTransposed(context);
    if (x.GetDimNum() != 2 || weight.GetDimNum() != 2 || x[1] != weight[isTransposed ? 1 : 0]) {
        OP_LOGE(context, "x and weight must be matrices of the same depth");
        return ge::GRAPH_FAILED;
    }
    const auto m = static_cast<int32_t>(x[0]);
    const auto k = static_cast<int32_t>(x[1]);
    const auto n = static_cast<int32_t>(weight[isTransposed ? 0 : 1]);
    const bool isHalf = context->GetInputDesc(X)->GetDataType() == ge::DT_FLOAT16;
    const mt::DataType type = isHalf ? mt::DataType::DT_FLOAT16 : mt::DataType::DT_BF16;
    const bool isNz = context->GetInputDesc(WEIGHT)->GetStorageFormat() == ge::FORMAT_FRACTAL_NZ;

    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    mt::MultiCoreMatmulTiling cube(platform);
    cube.SetDim(static_cast<int32_t>(platform.GetCoreNumAic()));
    cube.SetAType(mt::TPosition::GM, mt::CubeFormat::ND, type);
    cube.SetBType(mt::TPosition::GM, isNz ? mt::CubeFormat::NZ : mt::CubeFormat::ND, type, isTransposed);
    cube.SetCType(mt::TPosition::GM, mt::CubeFormat::ND, type);
    cube.SetBiasType(mt::TPosition::GM, mt::CubeFormat::ND, mt::DataType::DT_FLOAT);
    cube.EnableBias(context->GetOptionalInputShape(BIAS) != nullptr);
    cube.SetOrgShape(m, n, k);
    cube.SetShape(m, n, k);
    optiling::LinearTiling tiling;
    if (cube.GetTiling(tiling.cube) != 0) {
        return ge::GRAPH_FAILED;
    }
    tiling.set_partsDown((m + tiling.cube.get_singleCoreM() - 1) / tiling.cube.get_singleCoreM());

    gert::TilingData& data = *context->GetRawTilingData();
    tiling.SaveToBuffer(data.GetData(), data.GetCapacity());
    data.SetDataSize(tiling.GetDataSize());
    context->SetTilingKey(isTransposed ? 2 : 1);
    context->SetBlockDim(tiling.cube.get_usedCoreNum());
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class Linear : public OpDef {
public:
    explicit Linear(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
        Input("weight")
            .DataType({ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_FRACTAL_NZ});
        Input("bias").ParamType(OPTIONAL).DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
        Output("y").Follow("x", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
        Attr("transposed").AttrType(OPTIONAL).Bool(false);
        SetInferShape(InferShape);
        AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend910_93").AddConfig("ascend950");
    }
};

OP_ADD(Linear);

}  // namespace ops
