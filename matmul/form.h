// The template arguments of a Matmul object, as the plain facts that the runtime checks.
#pragma once

#include "matmul/job.h"

namespace AscendC::CubelabMatmul {

using Facts::Member;
using Facts::Mode;

template <class Type>
__aicore__ constexpr Facts::MatrixForm MatrixFormOf(bool hasCallback)
{
    using Facts::Storage;
    Facts::MatrixForm form;
    form.bits = Cube::ELEMENT_BITS<StoredAs<Type>>;
    form.storage = Type::format == CubeFormat::NZ                                             ? Storage::Fractals
                   : Type::format == CubeFormat::VECTOR || Type::format == CubeFormat::SCALAR ? Storage::Line
                                                                                              : Storage::Rows;
    form.space = cubelab::sdk::SpaceOf(Type::pos);
    form.isTrans = Type::isTrans;
    form.isShared = Type::ibShare;
    form.hasCallback = hasCallback;
    if constexpr (HAS_SCALES<Type>) {
        form.isScaleTrans = Type::isScaleTrans;
        form.hasFractalScales = Type::scaleFormat == CubeFormat::NZ;
    }
    return form;
}

template <class Types>
__aicore__ constexpr Facts::Form FormOf(Mode mode)
{
    using Facts::Template;
    constexpr MatmulConfig CONFIG = Types::CONFIG;
    Facts::Form form;
    form.mode = mode;
    form.kind = CONFIG.doMultiDataLoad                              ? Template::Mdl
                : CONFIG.doSpecialMDL                               ? Template::SpecialMdl
                : CONFIG.doIBShareNorm                              ? Template::IbShare
                : CONFIG.doBasicBlock || CONFIG.doSpecialBasicBlock ? Template::BasicBlock
                                                                    : Template::Norm;
    form.policy = Types::Policy::NAME;
    form.a = MatrixFormOf<typename Types::A>(Types::Callbacks::CopyA1Ptr != nullptr);
    form.b = MatrixFormOf<typename Types::B>(Types::Callbacks::CopyB1Ptr != nullptr);
    form.spaceOfC = cubelab::sdk::SpaceOf(Types::C::pos);
    form.isMicro = Types::MICRO;
    form.isConstant = Types::TILING.baseM > 0;
    form.basicM = CONFIG.basicM;
    form.basicN = CONFIG.basicN;
    form.preload = CONFIG.doMTE2Preload;
    form.iterateMode = CONFIG.iterateMode;
    form.checksIntrinsics = CONFIG.intrinsicsCheck;
    form.isOuterProduct = CONFIG.scheduleType == ScheduleType::OUTER_PRODUCT;
    form.isPartial = CONFIG.isPartialOutput;
    form.reordersK = CONFIG.enableKdimReorderLoad;
    form.sharesL0 = CONFIG.isA2B2Shared;
    form.splitsChannelsInVain =
        CONFIG.isEnableChannelSplit && !(ResultLayout<Types>::SPLITS_CHANNELS && Types::C::pos == TPosition::GM);
    form.takesOrgShape = CONFIG.enableSetOrgShape;
    form.takesTail = CONFIG.enableSetTail;
    form.takesQuant = CONFIG.enableQuantVector;
    form.takesData = CONFIG.enableSetDefineData;
    form.takesGetTensorC = CONFIG.enableGetTensorC;
    return form;
}

}  // namespace AscendC::CubelabMatmul
