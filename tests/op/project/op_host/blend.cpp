// With v = x * scale + the terms: y = v + 1000 + bias + what the attributes add, and total += v.
#include <numeric>

#include "../op_kernel/blend_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::RuntimeAttrs& attributes = *context->GetAttrs();
    const auto* steps = attributes.GetListInt(2);
    const std::string mode = attributes.GetStr(3);
    if (mode == "refuse") {
        OP_LOGE(context, "asked to refuse");
        return ge::GRAPH_FAILED;
    }
    const int64_t sum = std::accumulate(steps->GetData(), steps->GetData() + steps->GetSize(), *attributes.GetInt(1));
    BlendTiling& tiling = *context->GetTilingData<BlendTiling>();
    tiling.count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    tiling.terms = context->GetDynamicInputTensor(2, 0)->GetShapeSize() == 0
                       ? 0
                       : static_cast<int64_t>(context->GetIrInputInstanceInfo(2)->GetInstanceNum());
    tiling.shift = (*attributes.GetFloat(0) + static_cast<float>(sum)) * (*attributes.GetBool(4) ? -1.0F : 1.0F);
    context->GetWorkspaceSizes(1)[0] =
        platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize() + sizeof(float);
    context->SetTilingKey(mode == "unfinished" ? 2 : 1);
    return context->SetBlockDim(1);
}

}  // namespace

namespace ops {

class Blend : public OpDef {
public:
    explicit Blend(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).AutoContiguous();
        Input("scale").DataType({ge::DT_FLOAT}).Scalar().To("x");
        Input("terms").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
        Input("running_total").DataType({ge::DT_FLOAT});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Version(1);
        Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("running_total").DataType({ge::DT_FLOAT});
        Attr("shift").Float();
        Attr("offset").Int();
        Attr("steps").AttrType(OPTIONAL).ListInt({300});
        Attr("mode").AttrType(OPTIONAL).String("plain");
        Attr("negates").AttrType(OPTIONAL).Bool(false).Version(1);
        AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend950");
    }
};

OP_ADD(Blend);

}  // namespace ops
