// Keeps the elements that a mask picks, up to a limit, marks where they were, and counts its calls in place.
#include "graph/operator_reg.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace ge {
REG_OP(Compact).INPUT(x, TensorType({DT_INT32})).OUTPUT(kept, TensorType({DT_INT32})).OP_END_FACTORY_REG(Compact)
}  // namespace ge

namespace optiling {

// Each field would lie elsewhere in a plain struct, or in a packed one.
BEGIN_TILING_DATA_DEF(Bounds)
TILING_DATA_FIELD_DEF_ARR(uint16_t, 3, range)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(CompactTiling)
TILING_DATA_FIELD_DEF(uint8_t, step)
TILING_DATA_FIELD_DEF_STRUCT(Bounds, bounds)
TILING_DATA_FIELD_DEF(uint8_t, mark)
TILING_DATA_FIELD_DEF(int64_t, limit)
END_TILING_DATA_DEF

// The kernel defines this one itself.
BEGIN_TILING_DATA_DEF(Repeated)
TILING_DATA_FIELD_DEF(uint32_t, count)
END_TILING_DATA_DEF

REGISTER_TILING_DATA_CLASS(Compact_1, Repeated)
REGISTER_TILING_DATA_CLASS(Compact, Bounds)
REGISTER_TILING_DATA_CLASS(Compact_7, CompactTiling)

}  // namespace optiling

namespace {

ge::graphStatus Tile(gert::TilingContext* context)
{
    const int64_t limit = *context->GetInputTensor(2)->GetData<int64_t>();
    const uint16_t range[] = {9, 0, static_cast<uint16_t>(context->GetInputTensor(0)->GetShapeSize())};
    optiling::CompactTiling tiling;
    tiling.set_step(1);
    tiling.bounds.set_range(range);
    // Attributes that the definition does not list.
    const gert::RuntimeAttrs& given = *context->GetAttrs();
    tiling.set_mark(given.GetAttrNum() == 0 ? 5 : *given.GetFloat(0) * *given.GetInt(1) + *given.GetStr(2));
    tiling.set_limit(limit);
    gert::TilingData& data = *context->GetRawTilingData();
    tiling.SaveToBuffer(data.GetData(), data.GetCapacity());
    data.SetDataSize(tiling.GetDataSize());
    context->SetTilingKey(limit < 0 ? 9 : 7);
    return context->SetBlockDim(1);
}

}  // namespace

namespace ops {

class Compact : public OpDef {
public:
    explicit Compact(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_INT32});
        Input("mask").DataType({ge::DT_BOOL});
        Input("limit").DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
        Input("calls").DataType({ge::DT_INT32});
        Output("kept").Follow("x").OutputShapeDependOnCompute();
        Output("marks").DataType({ge::DT_INT16}).InitValue({ScalarType::INT16, -1});
        Output("calls").DataType({ge::DT_INT32});
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};

OP_ADD(Compact);

}  // namespace ops
